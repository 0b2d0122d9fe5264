/** Throughput, failures, waiting time and run time over the last hour, day and week. */
@NullMarked
package dev.windlass.series;

import org.jspecify.annotations.NullMarked;
