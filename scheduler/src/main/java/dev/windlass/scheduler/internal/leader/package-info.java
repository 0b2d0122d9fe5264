/** Elects the scheduler that fires ticks. */
@NullMarked
package dev.windlass.scheduler.internal.leader;

import org.jspecify.annotations.NullMarked;
