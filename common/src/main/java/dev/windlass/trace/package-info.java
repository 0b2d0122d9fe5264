/** Spans for enqueues and attempts. Only {@code OpenTelemetryTracing} needs OpenTelemetry. */
@NullMarked
package dev.windlass.trace;

import org.jspecify.annotations.NullMarked;
