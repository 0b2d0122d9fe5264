/** What the test kit needs from the store. It is not for applications, and may change in any release. */
@NullMarked
package dev.windlass.spi.testkit;

import org.jspecify.annotations.NullMarked;
