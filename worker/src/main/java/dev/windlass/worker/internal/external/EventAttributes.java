package dev.windlass.worker.internal.external;

import dev.windlass.job.Origin;
import java.util.Optional;

/** A CloudEvent's attributes, in the form that headers and environment variables carry. */
public final class EventAttributes {
    private EventAttributes() {}

    /** The percent-encoded value; empty if the job is not from an event, or the event lacks the attribute. */
    public static Optional<String> getEncodedValue(Origin origin, String name) {
        return Optional.ofNullable(
                        origin.eventType() == null ? null : origin.attributes().get(name))
                .map(value -> PercentEncoding.encode(value, ""));
    }
}
