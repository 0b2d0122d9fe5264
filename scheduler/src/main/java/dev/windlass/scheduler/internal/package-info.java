/** Leadership, planning and firing ticks, upkeep and pings. */
@NullMarked
package dev.windlass.scheduler.internal;

import org.jspecify.annotations.NullMarked;
