package dev.windlass.queue;

import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.Validation;
import java.time.Duration;

/**
 * Stops starting jobs while the service that they call is unavailable. While the circuit is open, one job runs as a probe
 * in each interval, and failures use no attempts. The first success closes the circuit, and the waiting jobs start at once.
 *
 * @param failures how many consecutive failed attempts open the circuit, from 1 to 100
 * @param probeInterval the time between the starts of two probes
 * @param maxOutage how long after the circuit opened failed probes begin to use attempts, so that a job that can never
 *     succeed still ends
 */
public record CircuitBreaker(int failures, Duration probeInterval, Duration maxOutage) {
    /** Opens after 5 failures, probes every 30 seconds, and uses no attempts for 24 hours. */
    public static final CircuitBreaker DEFAULT = new CircuitBreaker(5, Duration.ofSeconds(30), Duration.ofHours(24));

    private static final int MAX_FAILURES = 100;

    public CircuitBreaker {
        Validation.range("failures", failures, 1, MAX_FAILURES);
        probeInterval = Durations.positive("probeInterval", probeInterval);
        maxOutage = Durations.positive("maxOutage", maxOutage);
    }

    public CircuitBreaker failures(int count) {
        return new CircuitBreaker(count, probeInterval, maxOutage);
    }

    public CircuitBreaker probeInterval(Duration interval) {
        return new CircuitBreaker(failures, interval, maxOutage);
    }

    public CircuitBreaker maxOutage(Duration duration) {
        return new CircuitBreaker(failures, probeInterval, duration);
    }

    /** Reads an object with any of the three fields, or only the number of failures. */
    static CircuitBreaker read(JsonField field) {
        if (field.node().isNumber()) {
            return DEFAULT.failures(Validation.range(field.path(), field.integer(), 1, MAX_FAILURES));
        }
        if (!field.node().isObject()) {
            throw field.expected("a number of failures, an object such as {\"failures\": 5}, or none");
        }
        field.object("failures", "probeInterval", "maxOutage");
        int failures = field.optional("failures").map(JsonField::integer).orElse(DEFAULT.failures);
        Duration interval =
                field.optional("probeInterval").map(JsonField::duration).orElse(DEFAULT.probeInterval);
        Duration maxOutage =
                field.optional("maxOutage").map(JsonField::duration).orElse(DEFAULT.maxOutage);
        return field.within(() -> new CircuitBreaker(failures, interval, maxOutage));
    }
}
