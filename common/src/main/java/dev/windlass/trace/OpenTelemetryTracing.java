package dev.windlass.trace;

import dev.windlass.job.JobOptions;
import dev.windlass.job.Origin;
import dev.windlass.retry.Failure;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Producer and consumer spans, named after OpenTelemetry's conventions for messaging. */
public final class OpenTelemetryTracing implements Tracing {
    // A job has room for the W3C context alone, whatever propagators the application uses elsewhere.
    private static final TextMapPropagator W3C = W3CTraceContextPropagator.getInstance();
    private static final String PARENT = "traceparent";
    private static final String STATE = "tracestate";

    /** The start of an error: an exception's class name, the status that the http handler got, or a timeout. */
    private static final Pattern ERROR_TYPE =
            Pattern.compile("(?:[a-z_]\\w*+\\.)++[A-Z][\\w$]*+(?=:|$)|HTTP \\d{3}\\b|timed-out$");

    private final Tracer tracer;

    public OpenTelemetryTracing(OpenTelemetry openTelemetry) {
        tracer = openTelemetry.getTracer("dev.windlass");
    }

    @Override
    public Span enqueue(@Nullable String destination) {
        return start(builder("send", destination).setSpanKind(SpanKind.PRODUCER));
    }

    @Override
    public Span attempt(String queue, String jobId, int number, Origin origin) {
        return start(builder("process", queue)
                .setSpanKind(SpanKind.CONSUMER)
                .setParent(W3C.extract(Context.root(), origin, new OriginGetter()))
                .setAttribute("messaging.message.id", jobId)
                .setAttribute("messaging.windlass.attempt", number));
    }

    @Override
    public JobOptions inject(JobOptions options) {
        if (options.origin().traceparent() != null) {
            return options;
        }
        Map<String, String> headers = new HashMap<>();
        W3C.inject(Context.current(), headers, (carrier, name, value) -> headers.put(name, value));
        return options.origin(options.origin().trace(headers.get(PARENT), headers.get(STATE)));
    }

    private SpanBuilder builder(String operation, @Nullable String destination) {
        SpanBuilder span = tracer.spanBuilder(destination == null ? operation : operation + " " + destination)
                .setAttribute("messaging.system", "windlass")
                .setAttribute("messaging.operation.name", operation)
                .setAttribute("messaging.operation.type", operation);
        return destination == null ? span : span.setAttribute("messaging.destination.name", destination);
    }

    private static Span start(SpanBuilder builder) {
        var span = builder.startSpan();
        @SuppressWarnings("MustBeClosedChecker") // Closing the result closes it.
        Scope scope = span.makeCurrent();
        return new Span() {
            @Override
            public void end(@Nullable Failure failure) {
                if (failure != null) {
                    span.setStatus(StatusCode.ERROR, failure.error());
                    span.setAttribute("error.type", classifyError(failure));
                }
                span.end();
            }

            @Override
            public void close() {
                scope.close();
            }
        };
    }

    /** The conventions ask for a value of low cardinality, and for {@code _OTHER} where there is none. */
    private static String classifyError(Failure failure) {
        Matcher type = ERROR_TYPE.matcher(failure.error());
        return type.lookingAt() ? type.group() : "_OTHER";
    }

    private static final class OriginGetter implements TextMapGetter<Origin> {
        @Override
        @SuppressWarnings("deprecation") // The older releases that applications have still demand it.
        public Iterable<String> keys(Origin origin) {
            return List.of(PARENT, STATE);
        }

        @Override
        public @Nullable String get(@Nullable Origin origin, String key) {
            return origin == null ? null : key.equals(PARENT) ? origin.traceparent() : origin.tracestate();
        }
    }
}
