package dev.windlass.worker;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.error.KeyReusedException;
import dev.windlass.job.NewJob;
import dev.windlass.job.Origin;
import dev.windlass.localredis.TestRedis;
import dev.windlass.retry.Failure;
import dev.windlass.testing.Namespace;
import dev.windlass.trace.OpenTelemetryTracing;
import dev.windlass.trace.Tracing;
import dev.windlass.worker.handler.Handler;
import dev.windlass.worker.handler.LoopHandler;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TracingTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final InMemorySpanExporter exporter = InMemorySpanExporter.create();
    private final OpenTelemetrySdk sdk = OpenTelemetrySdk.builder()
            .setTracerProvider(SdkTracerProvider.builder()
                    .addSpanProcessor(SimpleSpanProcessor.create(exporter))
                    .build())
            .build();
    private final Windlass windlass =
            namespace.connect(TestRedis.url(), options -> options.tracing(new OpenTelemetryTracing(sdk)));

    private List<SpanData> spans(String name, int count) {
        return await().atMost(ofSeconds(60))
                .until(
                        () -> exporter.getFinishedSpanItems().stream()
                                .filter(span -> span.getName().equals(name))
                                .toList(),
                        found -> found.size() == count);
    }

    @Test
    void aTraceRunsFromTheCallerThroughEveryAttemptIntoTheJobsThatTheyEnqueue() {
        Handler<Integer> handler = (job, attempt) -> {
            if (attempt.number() == 1) {
                throw attempt.fail("try again", Duration.ZERO);
            }
            windlass.enqueue(NewJob.of("next", 1));
        };
        namespace.closeLater(
                Worker.on(windlass).handle("mail", Integer.class, handler).start());
        Span request = sdk.getTracer("test").spanBuilder("request").startSpan();
        String id;
        try (Scope unused = request.makeCurrent()) {
            id = windlass.enqueue(NewJob.of("mail", 1)).id();
            assertThat(Span.current()).isSameAs(request);
        }

        SpanData send = spans("send mail", 1).get(0);
        assertThat(send.getKind()).isEqualTo(SpanKind.PRODUCER);
        assertThat(send.getParentSpanContext()).isEqualTo(request.getSpanContext());
        List<SpanData> attempts = spans("process mail", 2);
        assertThat(attempts).allSatisfy(span -> {
            assertThat(span.getKind()).isEqualTo(SpanKind.CONSUMER);
            assertThat(span.getTraceId()).isEqualTo(send.getTraceId());
            assertThat(span.getParentSpanId()).isEqualTo(send.getSpanId());
            assertThat(span.getAttributes().get(AttributeKey.stringKey("messaging.message.id")))
                    .isEqualTo(id);
        });
        assertThat(attempts)
                .extracting(span -> span.getStatus().getStatusCode())
                .containsExactly(StatusCode.ERROR, StatusCode.UNSET);
        assertThat(spans("send next", 1).get(0).getParentSpanId())
                .isEqualTo(attempts.get(1).getSpanId());
    }

    @Test
    void theSpanOfALoopHandlerLastsUntilItsStageEnds() {
        CompletableFuture<Void> called = new CompletableFuture<>();
        CompletableFuture<Void> done = new CompletableFuture<>();
        LoopHandler<Integer> handler = (job, attempt) -> {
            attempt.loop().execute(() -> called.complete(null));
            return done;
        };
        namespace.closeLater(Worker.on(windlass)
                .handleOnLoop("ping", Integer.class, handler, options -> options)
                .start());
        windlass.enqueueAll(List.of(NewJob.of("ping", 1)));
        called.join();
        assertThat(exporter.getFinishedSpanItems())
                .extracting(SpanData::getName)
                .containsExactly("send");

        done.complete(null);
        assertThat(spans("process ping", 1).get(0).getParentSpanId())
                .isEqualTo(spans("send", 1).get(0).getSpanId());
    }

    @Test
    void anEventCarriesItsContextAndAJobKeepsOneThatItWasGiven() {
        Queue<Origin> seen = new ConcurrentLinkedQueue<>();
        namespace.closeLater(Worker.on(windlass)
                .handle("mail", Integer.class, (job, attempt) -> seen.add(attempt.origin()))
                .subscribe("user.created", "mail")
                .start());
        Origin given = Origin.NONE.trace("00-" + "a".repeat(32) + "-" + "b".repeat(16) + "-01", "shop=1");

        windlass.publish("user.created", 1);
        windlass.enqueue(NewJob.of("mail", 1), options -> options.origin(given));

        assertThat(spans("process mail", 2))
                .extracting(SpanData::getParentSpanId)
                .containsExactlyInAnyOrder(spans("send user.created", 1).get(0).getSpanId(), "b".repeat(16));
        assertThat(seen).contains(given);
    }

    @Test
    void aRefusedEnqueueIsAFailedSpanAndARepeatInAnotherTraceIsStillADuplicate() {
        windlass.enqueue(NewJob.of("mail", 1), options -> options.idempotencyKey("k"));
        assertThat(windlass.enqueue(NewJob.of("mail", 1), options -> options.idempotencyKey("k"))
                        .duplicate())
                .isTrue();
        assertThatThrownBy(() -> windlass.enqueue(NewJob.of("mail", 2), options -> options.idempotencyKey("k")))
                .isInstanceOf(KeyReusedException.class);

        assertThat(spans("send mail", 3).get(2).getStatus().getStatusCode()).isEqualTo(StatusCode.ERROR);
    }

    @ParameterizedTest
    @CsvSource({
        "java.io.IOException: order 7,java.io.IOException",
        "HTTP 503: busy,HTTP 503",
        "timed-out,timed-out",
        "order 7 is locked,_OTHER"
    })
    void aFailedSpanHasAnErrorTypeOfLowCardinality(String error, String expectedType) {
        try (Tracing.Span span = new OpenTelemetryTracing(sdk).attempt("mail", "id", 1, Origin.NONE)) {
            span.end(Failure.of(error));
        }

        assertThat(spans("process mail", 1).getFirst().getAttributes().get(AttributeKey.stringKey("error.type")))
                .isEqualTo(expectedType);
    }
}
