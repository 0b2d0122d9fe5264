/** The scheduler: fires schedules, and looks after queues that have no worker. */
@NullMarked
package dev.windlass.scheduler;

import org.jspecify.annotations.NullMarked;
