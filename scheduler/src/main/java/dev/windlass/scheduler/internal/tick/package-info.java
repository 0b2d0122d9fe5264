/** Plans and fires ticks. */
@NullMarked
package dev.windlass.scheduler.internal.tick;

import org.jspecify.annotations.NullMarked;
