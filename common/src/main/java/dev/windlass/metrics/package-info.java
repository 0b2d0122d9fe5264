/** The queues as Micrometer meters. Only this package needs Micrometer. */
@NullMarked
package dev.windlass.metrics;

import org.jspecify.annotations.NullMarked;
