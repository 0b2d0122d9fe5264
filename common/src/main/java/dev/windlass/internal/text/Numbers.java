package dev.windlass.internal.text;

import dev.windlass.error.InvalidInputException;
import java.util.regex.Pattern;

/** Parses numbers as users type them. */
public final class Numbers {
    /** A separator counts only between groups of three digits, so {@code 1,5} and {@code 0,500} are never misread. */
    private static final Pattern INTEGER =
            Pattern.compile("[-+]?(?:\\d{1,18}|[1-9]\\d{0,2}([,_' ])\\d{3}(?:\\1\\d{3}){0,4})");

    private Numbers() {}

    /** Parses {@code 10000}, {@code 10,000}, {@code 10 000} or {@code 10_000}. An error names {@code path}. */
    public static long parseInteger(String path, String text) {
        String normalized = UserInput.normalizeSpaces(text);
        if (!INTEGER.matcher(normalized).matches()) {
            throw new InvalidInputException(
                    path, "expected a whole number such as 10000 or 10,000, got " + Strings.quote(text));
        }
        return Long.parseLong(normalized.replaceAll("[,_' ]", ""));
    }
}
