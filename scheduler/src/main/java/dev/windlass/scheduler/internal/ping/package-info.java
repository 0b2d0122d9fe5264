/** Sends pings after successful runs. */
@NullMarked
package dev.windlass.scheduler.internal.ping;

import org.jspecify.annotations.NullMarked;
