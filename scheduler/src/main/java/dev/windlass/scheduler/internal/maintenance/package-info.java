/** The leader's maintenance of queues and schedule changes. */
@NullMarked
package dev.windlass.scheduler.internal.maintenance;

import org.jspecify.annotations.NullMarked;
