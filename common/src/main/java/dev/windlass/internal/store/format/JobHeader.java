package dev.windlass.internal.store.format;

import dev.windlass.internal.json.Json;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.JobOption;
import dev.windlass.job.JobOptions;
import dev.windlass.job.Origin;
import dev.windlass.option.ValueType;
import dev.windlass.spi.worker.JobRecord;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** The options and the origin that a job's record stores, for workers and readers. */
public final class JobHeader {
    private static final byte[] EMPTY = {};

    /** Marks an event job whose handler gets a key scoped by queue and type. Jobs stored without it keep the publisher's key. */
    private static final String SCOPED_KEY = "scopedKey";

    /** Only the enqueue script reads these. */
    private static final Set<JobOption> NOT_STORED = EnumSet.of(JobOption.ON_DUPLICATE, JobOption.EXPIRES_IN);

    private static final Map<String, JobOption> OPTIONS_BY_STORED_NAME =
            Stream.of(JobOption.values()).collect(Collectors.toMap(JobHeader::getStoredName, option -> option));

    private JobHeader() {}

    public static byte[] pack(JobOptions options) {
        if (options.isEmpty()) {
            return EMPTY;
        }
        Origin origin = options.origin();
        LuaTable header = new LuaTable();
        options.asMap().forEach((option, value) -> {
            if (!NOT_STORED.contains(option) && !isDefault(option, value)) {
                header.put(getStoredName(option), encodeValue(value));
            }
        });
        header.put("event", origin.eventType())
                .flag(SCOPED_KEY, origin.eventType() != null && options.idempotencyKey() != null)
                .put("schedule", origin.schedule())
                .put("scheduledFor", Objects.toString(origin.scheduledFor(), null))
                .put("traceparent", origin.traceparent())
                .put("tracestate", origin.tracestate())
                .put("attributes", origin.attributes().isEmpty() ? null : encodeAttributes(origin.attributes()));
        if (origin.parent() != null) {
            header.put("parent", origin.parent().id())
                    .put("depth", origin.parent().depth());
        }
        return header.fields().isEmpty() ? EMPTY : header.pack();
    }

    /** Ignores the fields that only a newer release knows. */
    public static JobOptions unpack(byte[] packed) {
        if (packed.length == 0) {
            return JobOptions.NONE;
        }
        LuaTable header = LuaTable.unpack(packed);
        JobOptions options = JobOptions.NONE.origin(new Origin(
                header.textOrNull("event"),
                header.textOrNull("schedule"),
                header.has("scheduledFor") ? OffsetDateTime.parse(header.text("scheduledFor")) : null,
                header.textOrNull("traceparent"),
                header.textOrNull("tracestate"),
                header.has("attributes") ? decodeAttributes(header.message("attributes")) : Map.of(),
                header.has("parent") ? new Origin.Parent(header.text("parent"), (int) header.number("depth")) : null));
        for (String name : header.fields().keySet()) {
            JobOption option = OPTIONS_BY_STORED_NAME.get(name);
            if (option != null) {
                options = decodeOption(options, option, header, name);
            }
        }
        return options;
    }

    /** The options as a handler gets them. One event key can reach many jobs, so it is scoped by the queue and the event type. */
    public static JobOptions unpackForHandler(String queue, byte[] packed) {
        JobOptions options = unpack(packed);
        String eventType = options.origin().eventType();
        return eventType != null && LuaTable.unpack(packed).is(SCOPED_KEY)
                ? options.idempotencyKey(
                        "event-" + Ids.digest(queue + "\n" + eventType + "\n" + options.idempotencyKey()))
                : options;
    }

    private static LuaTable encodeAttributes(Map<String, String> attributes) {
        LuaTable table = new LuaTable();
        new TreeMap<>(attributes).forEach(table::put);
        return table;
    }

    private static Map<String, String> decodeAttributes(LuaTable table) {
        return table.fields().keySet().stream().collect(Collectors.toMap(name -> name, table::text));
    }

    private static String getStoredName(JobOption option) {
        return switch (option) {
            case IDEMPOTENCY_KEY -> "key";
            case UNIQUE_KEY -> "unique";
            default -> option.jsonName();
        };
    }

    private static boolean isDefault(JobOption option, Object value) {
        return (option == JobOption.DELAY && value.equals(Duration.ZERO))
                || (option == JobOption.PRIORITY && value.equals(0));
    }

    private static Object encodeValue(Object value) {
        return switch (value) {
            case Duration duration -> duration.toMillis();
            case Instant time -> time.toEpochMilli();
            case String _, Integer _, Boolean _ -> value;
            default -> Json.text(value);
        };
    }

    /** A worker decodes a header for each job, so the usual times are set without formatting and parsing them. */
    private static JobOptions decodeOption(JobOptions options, JobOption option, LuaTable header, String name) {
        return switch (option) {
            case DELAY -> options.delay(Duration.ofMillis(header.number(name)));
            case RUN_AT -> options.runAt(Instant.ofEpochMilli(header.number(name)));
            case TIMEOUT ->
                header.number(name) == 0
                        ? options.noTimeout()
                        : options.timeout(Duration.ofMillis(header.number(name)));
            default -> options.withJson(option, decodeValue(option.valueType(), header, name));
        };
    }

    private static JsonNode decodeValue(ValueType type, LuaTable header, String name) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        return switch (type) {
            case TEXT -> nodes.stringNode(header.text(name));
            case INTEGER -> nodes.numberNode((int) header.number(name));
            case BOOLEAN -> nodes.booleanNode(header.is(name));
            case DURATION -> nodes.stringNode(header.number(name) + "ms");
            case TIME ->
                nodes.stringNode(Instant.ofEpochMilli(header.number(name)).toString());
            case RATE, TEXT_LIST, BACKOFF, CIRCUIT_BREAKER, HISTORY -> Json.tree(header.text(name));
        };
    }

    /** When the job first became due. Its status, if it has one, may have a later time. */
    public static long getFirstDueTime(JobRecord record, JobOptions options) {
        Duration delay = options.delay();
        Instant runAt = options.runAt();
        return Math.max(
                record.createdAt() + (delay == null ? 0 : delay.toMillis()), runAt == null ? 0 : runAt.toEpochMilli());
    }

    public static long getFirstDueTime(JobRecord record) {
        return getFirstDueTime(record, unpack(record.header()));
    }
}
