package dev.windlass.jdbc;

import dev.windlass.error.WindlassException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.job.JobOption;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.job.Origin;
import dev.windlass.json.JsonText;
import dev.windlass.spi.ClientRuntime;
import dev.windlass.spi.JobForwarder;
import dev.windlass.spi.JobForwarder.ForwardedJob;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A job as the outbox keeps it: in the JSON of the HTTP API, so that a person can read and correct it.
 *
 * @param id its sequence number in the outbox, or 0 before it is inserted
 * @param age how long ago it was enqueued, by the database's clock
 */
record OutboxRow(long id, String queue, String jobId, String payload, String options, Duration age) {
    private static final String ORIGIN = "origin";

    /** It is a member of the origin, where a relay of the format 1 release ignores it. */
    private static final String FORMAT_1_DIGEST = "format1Digest";

    /** Validates the job as an enqueue would. */
    static OutboxRow of(NewJob job, ClientRuntime runtime) {
        JsonText payload = runtime.codec().encode("payload", job.payload());
        String jobId = runtime.forwarder().assignJobId(new NewJob(job.queue(), payload, job.options()));
        String options = writeOptions(job.options(), runtime.forwarder().findFormat1Digest(job, payload));
        return new OutboxRow(0, job.queue(), jobId, payload.text(), options, Duration.ZERO);
    }

    OutboxRow encrypt(ValueCipher cipher) {
        return new OutboxRow(id, queue, jobId, cipher.encryptText(payload), cipher.encryptText(options), age);
    }

    OutboxRow decrypt(ValueCipher cipher) {
        return new OutboxRow(id, queue, jobId, cipher.decryptText(payload), cipher.decryptText(options), age);
    }

    ForwardedJob prepareJob(JobForwarder forwarder) {
        String format1Digest =
                Json.tree(options).path(ORIGIN).path(FORMAT_1_DIGEST).asString(null);
        return forwarder.prepare(toJob(), jobId, age, format1Digest);
    }

    /** Throws a {@link WindlassException} if the row is corrupt. */
    NewJob toJob() {
        return new NewJob(queue, JsonText.parse(payload), readOptions(JsonField.root(Json.tree(options))));
    }

    private static String writeOptions(JobOptions options, @Nullable String format1Digest) {
        ObjectNode json = options.toJson();
        if (!options.origin().equals(Origin.NONE)) {
            json.set(ORIGIN, Json.mapper().valueToTree(options.origin()));
        }
        if (format1Digest != null) {
            json.withObjectProperty(ORIGIN).put(FORMAT_1_DIGEST, format1Digest);
        }
        return Json.text(json);
    }

    private static JobOptions readOptions(JsonField object) {
        JobOptions options = JobOptions.NONE;
        for (var member : object.members().entrySet()) {
            options = member.getKey().equals(ORIGIN)
                    ? options.origin(readOrigin(member.getValue()))
                    : options.withJson(
                            JobOption.fromJsonName(member.getKey()),
                            member.getValue().node());
        }
        return options;
    }

    private static Origin readOrigin(JsonField object) {
        Function<String, @Nullable String> text =
                name -> object.optional(name).map(JsonField::text).orElse(null);
        return new Origin(
                text.apply("eventType"),
                text.apply("schedule"),
                object.optional("scheduledFor")
                        .map(time -> OffsetDateTime.parse(time.text()))
                        .orElse(null),
                text.apply("traceparent"),
                text.apply("tracestate"),
                object.optional("attributes").stream()
                        .flatMap(attributes -> attributes.members().entrySet().stream())
                        .collect(Collectors.toMap(
                                Map.Entry::getKey,
                                attribute -> attribute.getValue().text())));
    }
}
