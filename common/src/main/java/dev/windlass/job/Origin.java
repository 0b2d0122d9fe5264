package dev.windlass.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.windlass.error.TooLargeException;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a job came from, which Windlass records as it enqueues.
 *
 * @param scheduledFor the nominal time of the schedule's tick
 * @param traceparent the W3C trace context of the enqueue, with its {@code tracestate}
 * @param attributes the attributes of the CloudEvent or the SQS message that became the job
 */
public record Origin(
        @Nullable String eventType,
        @Nullable String schedule,
        @Nullable OffsetDateTime scheduledFor,
        @Nullable String traceparent,
        @Nullable String tracestate,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> attributes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Parent parent) {
    /**
     * The job that spawned a child.
     *
     * @param depth how many ancestors the child has
     */
    public record Parent(String id, int depth) {}

    /** The origin of a job that is not a child. */
    public Origin(
            @Nullable String eventType,
            @Nullable String schedule,
            @Nullable OffsetDateTime scheduledFor,
            @Nullable String traceparent,
            @Nullable String tracestate,
            Map<String, String> attributes) {
        this(eventType, schedule, scheduledFor, traceparent, tracestate, attributes, null);
    }

    public static final Origin NONE = new Origin(null, null, null, null, null, Map.of());

    /** Attributes are stored in a record's header, which holds at most 64 KiB. */
    private static final int MAX_ATTRIBUTE_BYTES = 48 << 10;

    /** The most that MessagePack adds to one name and its value. */
    private static final int ATTRIBUTE_OVERHEAD_BYTES = 6;

    private static final Pattern TRACEPARENT = Pattern.compile("(?<version>(?!ff)[0-9a-f]{2})"
            + "(?<ids>-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-)(?<flags>[0-9a-f]{2})(?<extension>-.*)?");
    private static final Pattern TRACESTATE = Pattern.compile("[ -~]{1,512}");

    /** The flags that version 00 defines: sampled, and random trace id. */
    private static final int KNOWN_TRACE_FLAGS = 0x03;

    /** A trace context that is not well formed is dropped, as W3C asks. */
    public Origin {
        traceparent = traceparent == null ? null : normalizeTraceparent(traceparent);
        tracestate = traceparent != null
                        && tracestate != null
                        && TRACESTATE.matcher(tracestate).matches()
                ? tracestate
                : null;
        attributes = checkAttributeSize(Map.copyOf(attributes));
    }

    /** Returns the header as version 00, which is how W3C has a later version propagated, or null if it is malformed. */
    private static @Nullable String normalizeTraceparent(String header) {
        Matcher parts = TRACEPARENT.matcher(header);
        if (!parts.matches()) {
            return null;
        }
        if (parts.group("version").equals("00")) {
            return parts.group("extension") == null ? header : null;
        }
        return "00" + parts.group("ids") + "0" + (Integer.parseInt(parts.group("flags"), 16) & KNOWN_TRACE_FLAGS);
    }

    private static Map<String, String> checkAttributeSize(Map<String, String> attributes) {
        long byteCount = 0;
        for (var attribute : attributes.entrySet()) {
            byteCount += (attribute.getKey() + attribute.getValue()).getBytes(UTF_8).length + ATTRIBUTE_OVERHEAD_BYTES;
        }
        if (byteCount > MAX_ATTRIBUTE_BYTES) {
            throw new TooLargeException(
                    "attributes", "are " + byteCount + " bytes, and the limit is 48 KiB; move the data to the payload");
        }
        return attributes;
    }

    public Origin event(String type) {
        return new Origin(type, schedule, scheduledFor, traceparent, tracestate, attributes, parent);
    }

    public Origin tick(String scheduleId, OffsetDateTime nominalTime) {
        return new Origin(eventType, scheduleId, nominalTime, traceparent, tracestate, attributes, parent);
    }

    public Origin trace(@Nullable String traceContext, @Nullable String state) {
        return new Origin(eventType, schedule, scheduledFor, traceContext, state, attributes, parent);
    }

    public Origin attributes(Map<String, String> values) {
        return new Origin(eventType, schedule, scheduledFor, traceparent, tracestate, values, parent);
    }

    public Origin parent(Parent job) {
        return new Origin(eventType, schedule, scheduledFor, traceparent, tracestate, attributes, job);
    }

    public @Nullable String parentId() {
        return parent == null ? null : parent.id();
    }
}
