package dev.windlass.jdbc;

import static java.util.Objects.requireNonNullElseGet;

import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.Jobs;
import dev.windlass.job.Signal;
import dev.windlass.json.JsonText;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A signal in the outbox. Its row has the signal's value as the payload, and {@code {"signal", "idempotencyKey", "uniqueKey"}} as
 * the options.
 *
 * @param jobId empty if {@code uniqueKey} selects the job
 */
record OutboxSignal(String queue, String jobId, @Nullable String uniqueKey, Signal signal) {
    private static final String SIGNAL = "signal";
    private static final String IDEMPOTENCY_KEY = "idempotencyKey";
    private static final String UNIQUE_KEY = "uniqueKey";

    /** Returns empty if the row is a job. */
    static Optional<OutboxSignal> fromRow(OutboxRow row) {
        JsonField options = JsonField.root(Json.tree(row.options()));
        return options.optional(SIGNAL)
                .map(name -> new OutboxSignal(
                        row.queue(),
                        row.jobId(),
                        options.optional(UNIQUE_KEY).map(JsonField::text).orElse(null),
                        new Signal(
                                name.text(),
                                JsonText.parse(row.payload()),
                                options.required(IDEMPOTENCY_KEY).text())));
    }

    /** A signal without an idempotency key gets one, so that Redis ignores the row if a relay sends it again. */
    OutboxRow toRow(PayloadCodec codec) {
        JsonText value = codec.encode("value", signal.value());
        PayloadCodec.checkSize("value", value.bytes());
        ObjectNode options = Json.mapper()
                .createObjectNode()
                .put(SIGNAL, signal.name())
                .put(IDEMPOTENCY_KEY, requireNonNullElseGet(signal.idempotencyKey(), Ids::next));
        if (uniqueKey != null) {
            options.put(UNIQUE_KEY, uniqueKey);
        }
        return new OutboxRow(0, queue, jobId, value.text(), Json.text(options), Duration.ZERO);
    }

    void sendTo(Jobs jobs) {
        if (uniqueKey == null) {
            jobs.signal(jobId, signal);
        } else {
            jobs.signalByUniqueKey(queue, uniqueKey, signal);
        }
    }
}
