/** What the other Windlass modules need from a client. It is not for applications, and may change in any release. */
@NullMarked
package dev.windlass.spi;

import org.jspecify.annotations.NullMarked;
