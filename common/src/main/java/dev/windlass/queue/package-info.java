/** Queues: their settings, their counts, and pausing them. */
@NullMarked
package dev.windlass.queue;

import org.jspecify.annotations.NullMarked;
