package dev.windlass.queue;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.text.Numbers;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.text.UserInput;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** At most {@code count} in any window of length {@code per}. It is written as {@code 100/1m}. */
public record Rate(int count, Duration per) {
    private static final Pattern FORM = Pattern.compile("(\\d[^/]*?) ?(?:/| per ) ?(\\S.*)", Pattern.CASE_INSENSITIVE);

    public Rate {
        Validation.positive("", count);
        per = Durations.positive("", per);
    }

    /** Parses {@code 100/1m}, {@code 100/min}, {@code 50 per second} or {@code 10,000/h}. An error names {@code field}. */
    public static Rate parse(String field, String text) {
        Matcher parts = FORM.matcher(UserInput.normalizeSpaces(text));
        try {
            long count = parts.matches() ? Numbers.parseInteger("", parts.group(1)) : Long.MAX_VALUE;
            if (count <= Integer.MAX_VALUE) {
                String period = parts.group(2);
                return new Rate(
                        (int) count, Durations.parse("", period.matches("\\p{Alpha}+") ? "1" + period : period));
            }
        } catch (InvalidInputException e) {
            throw e.under(field);
        }
        throw new InvalidInputException(field, "expected a rate such as \"100/1m\", got " + Strings.quote(text));
    }

    static Rate read(JsonField field) {
        if (!field.node().isString()) {
            throw field.expected("a rate such as \"100/1m\"");
        }
        return parse(field.path(), field.text());
    }

    @JsonValue
    @Override
    public String toString() {
        return count + "/" + Durations.format(per);
    }
}
