package dev.windlass.queue;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.text.Numbers;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How long succeeded and cancelled jobs stay: until any of the three limits is reached. */
public record History(Duration maxAge, int maxJobs, long maxBytes) {
    /** 7 days, 10,000 jobs and 32 MiB. */
    public static final History DEFAULT = new History(Duration.ofDays(7), 10_000, 32L << 20);

    private static final Pattern SIZE = Pattern.compile("(\\d{1,9}) ?([kmg]ib|b)", Pattern.CASE_INSENSITIVE);

    public History {
        maxAge = Durations.check("maxAge", maxAge);
        Validation.range("maxJobs", maxJobs, 0, Integer.MAX_VALUE);
        if (maxBytes < 0) {
            throw new InvalidInputException("maxBytes", "expected 0 or more, got " + maxBytes);
        }
    }

    /** A longer {@code maxAge} alone rarely keeps jobs longer, since a busy queue reaches the other limits first. */
    Optional<String> findWarning() {
        return maxAge.equals(DEFAULT.maxAge) || maxJobs != DEFAULT.maxJobs
                ? Optional.empty()
                : Optional.of("history.maxAge is " + Durations.format(maxAge) + ", but history.maxJobs (" + maxJobs
                        + ") and history.maxBytes (" + maxBytes
                        + ") still apply, so finished jobs may be removed sooner; raise those too, or use the run log");
    }

    /** Reads an object with any of the three limits, or only {@code maxJobs} ({@code 500}) or {@code maxAge} ({@code "30d"}). */
    static History read(JsonField field) {
        if (field.node().isString() && Durations.isUnitForm(field.text())) {
            return new History(field.duration(), DEFAULT.maxJobs, DEFAULT.maxBytes);
        }
        if (field.node().isNumber() || field.node().isString()) {
            long maxJobs = field.node().isString() ? Numbers.parseInteger(field.path(), field.text()) : field.integer();
            if (maxJobs < 0 || maxJobs > Integer.MAX_VALUE) {
                throw field.expected("a number of jobs from 0 to " + Integer.MAX_VALUE);
            }
            return new History(DEFAULT.maxAge, (int) maxJobs, DEFAULT.maxBytes);
        }
        field.object("maxAge", "maxJobs", "maxBytes");
        Duration age = field.optional("maxAge").map(JsonField::duration).orElse(DEFAULT.maxAge);
        int jobs = field.optional("maxJobs").map(JsonField::integer).orElse(DEFAULT.maxJobs);
        long bytes = field.optional("maxBytes").map(History::bytes).orElse(DEFAULT.maxBytes);
        return field.within(() -> new History(age, jobs, bytes));
    }

    private static long bytes(JsonField field) {
        if (field.node().isIntegralNumber() && field.node().canConvertToLong()) {
            return field.node().longValue();
        }
        Matcher size = SIZE.matcher(field.node().asString());
        if (!size.matches()) {
            throw field.expected("a number of bytes, or a size such as \"32MiB\"");
        }
        return Long.parseLong(size.group(1))
                << (10 * "bkmg".indexOf(Character.toLowerCase(size.group(2).charAt(0))));
    }
}
