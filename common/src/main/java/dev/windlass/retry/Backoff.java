package dev.windlass.retry;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.text.UserInput;
import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import tools.jackson.databind.JsonNode;

/** How long a job waits after each failed attempt. */
public sealed interface Backoff {
    /** 10 seconds, tripling up to 6 hours, each wait up to a fifth shorter at random. */
    Exponential DEFAULT = new Exponential(Duration.ofSeconds(10), 3, Duration.ofHours(6), 0.2);

    /** The wait after the given number of failed attempts, counted from 1. */
    Duration waitAfter(int failures, RandomGenerator random);

    /** Waits that grow from {@code initial} by {@code multiplier} up to {@code max}, with the default jitter. */
    static Backoff exponential(Duration initial, double multiplier, Duration max) {
        return new Exponential(initial, multiplier, max, DEFAULT.jitter());
    }

    /** Exactly these waits, with the last one repeated. */
    static Backoff of(Duration... waits) {
        return new Waits(List.of(waits));
    }

    /** Reads an object with any of the fields of {@link Exponential}, or waits: a list, or text such as {@code "1s, 30s"}. */
    static Backoff fromJson(JsonNode node) {
        JsonField field = JsonField.root(node);
        if (field.node().isString()) {
            List<Duration> waits = parseWaits(field);
            return field.within(() -> new Waits(waits));
        }
        if (field.node().isArray()) {
            List<Duration> waits =
                    field.items().stream().map(JsonField::duration).toList();
            return field.within(() -> new Waits(waits));
        }
        if (!field.node().isObject()) {
            throw field.expected(
                    "an object such as {\"initial\": \"10s\"}, or a list of waits such as [\"1s\", \"1m\"]");
        }
        field.object("initial", "multiplier", "max", "jitter");
        Optional<Duration> givenMax = field.optional("max").map(JsonField::duration);
        Duration initial = field.optional("initial")
                .map(JsonField::duration)
                .orElseGet(() -> Collections.min(List.of(DEFAULT.initial(), givenMax.orElse(DEFAULT.max()))));
        Duration max = givenMax.orElseGet(() -> Collections.max(List.of(initial, DEFAULT.max())));
        double multiplier = field.optional("multiplier").map(JsonField::number).orElse(DEFAULT.multiplier());
        double jitter = field.optional("jitter").map(JsonField::number).orElse(DEFAULT.jitter());
        return field.within(() -> new Exponential(initial, multiplier, max, jitter));
    }

    /** Commas separate waits. So do spaces, unless two adjacent waits could also be one duration, as in {@code 1m 30s}. */
    private static List<Duration> parseWaits(JsonField field) {
        String text = UserInput.normalizeSpaces(field.text());
        boolean hasCommas = text.contains(",");
        List<String> waits = List.of(text.split(hasCommas ? "," : "(?<=\\p{Alpha}) (?=\\d)", -1));
        for (int i = 1; i < waits.size() && !hasCommas; i++) {
            String first = waits.get(i - 1);
            String second = waits.get(i);
            if (Durations.isUnitForm(first + second)) {
                throw field.invalid(Strings.quote(text) + " is ambiguous; write " + Strings.quote(first + second)
                        + " for one wait, or " + Strings.quote(first + ", " + second) + " for two");
            }
        }
        return waits.stream().map(wait -> Durations.parse(field.path(), wait)).toList();
    }

    /**
     * Waits that grow up to a cap.
     *
     * @param jitter the share of each wait, 0 to 1, that may be taken off at random, so that jobs which failed together
     *     do not return together
     */
    record Exponential(Duration initial, double multiplier, Duration max, double jitter) implements Backoff {
        public Exponential {
            initial = Durations.positive("initial", initial);
            max = Durations.positive("max", max);
            if (max.compareTo(initial) < 0) {
                throw new InvalidInputException(
                        "max", "expected at least the initial wait, " + Durations.format(initial));
            }
            if (!(multiplier >= 1 && multiplier <= 1000)) {
                throw new InvalidInputException("multiplier", "expected 1 to 1000, got " + multiplier);
            }
            if (!(jitter >= 0 && jitter <= 1)) {
                throw new InvalidInputException("jitter", "expected 0 to 1, got " + jitter);
            }
        }

        @Override
        public Duration waitAfter(int failures, RandomGenerator random) {
            // resilience4j's own jitter is lost at the cap, and its growth is a step for each failure, which may
            // overflow; so it is asked for no more steps than reach the cap.
            double stepsToCap = Math.log((double) max.toMillis() / initial.toMillis()) / Math.log(multiplier);
            int steps = multiplier == 1 ? 1 : (int) Math.min(failures, stepsToCap + 2);
            // It drops the fraction at each step, so in milliseconds a wait of 1 times 1.5 would never grow.
            long nanos = IntervalFunction.ofExponentialBackoff(initial.toNanos(), multiplier, max.toNanos())
                    .apply(steps);
            long full = nanos / 1_000_000;
            return Duration.ofMillis(full - (long) (full * jitter * random.nextDouble()));
        }
    }

    /** A list of waits, of which the last repeats. */
    record Waits(@JsonValue List<Duration> waits) implements Backoff {
        public Waits {
            if (waits.isEmpty() || waits.size() > 100) {
                throw new InvalidInputException("", "expected 1 to 100 waits, got " + waits.size());
            }
            waits = waits.stream().map(wait -> Durations.check("", wait)).toList();
        }

        @Override
        public Duration waitAfter(int failures, RandomGenerator random) {
            return waits.get(Math.min(failures, waits.size()) - 1);
        }
    }
}
