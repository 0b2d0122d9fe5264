/** Schedules: jobs that are enqueued by cron, at a fixed rate, or some time after their last run. */
@NullMarked
package dev.windlass.schedule;

import org.jspecify.annotations.NullMarked;
