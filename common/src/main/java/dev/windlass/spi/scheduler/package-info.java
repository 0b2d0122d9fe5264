/** What the scheduler module needs from a client. It is not for applications, and may change in any release. */
@NullMarked
package dev.windlass.spi.scheduler;

import org.jspecify.annotations.NullMarked;
