/** Timers and lookups that the scheduler's tasks share. */
@NullMarked
package dev.windlass.scheduler.internal.support;

import org.jspecify.annotations.NullMarked;
