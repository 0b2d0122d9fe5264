package dev.windlass.internal.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Helps a message point at the name that its writer probably meant. */
public final class Strings {
    private static final int QUOTED_LENGTH = 60;
    private static final Pattern UNPRINTABLE =
            Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u061c\\u200e\\u200f\\u202a-\\u202e\\u2066-\\u2069]");

    private Strings() {}

    /** The known name that a few slips of the hand would turn into this one, if there is one. */
    public static Optional<String> nearest(String name, Collection<String> known) {
        int slips = Math.max(2, name.length() / 3);
        String typed = name.toLowerCase(Locale.ROOT);
        return known.stream()
                .filter(candidate -> Math.abs(candidate.length() - name.length()) <= slips)
                .sorted()
                .min(Comparator.comparingInt(candidate -> distance(typed, candidate.toLowerCase(Locale.ROOT))))
                .filter(candidate -> distance(typed, candidate.toLowerCase(Locale.ROOT)) <= slips);
    }

    /** Suggests the nearest known name, or else lists them all. */
    public static String hint(String name, Collection<String> known) {
        return nearest(name, known)
                .map(nearest -> "did you mean \"" + nearest + "\"?")
                .orElseGet(() -> "expected one of " + String.join(", ", known));
    }

    /** A user's text in quotes, short enough for a message. */
    public static String quote(String text) {
        return '"' + shorten(text, QUOTED_LENGTH) + '"';
    }

    /** The text on one line, with every character that a terminal or a log reader might act on written as an escape. */
    public static String printable(String text) {
        return UNPRINTABLE.matcher(text).replaceAll(found -> switch (found.group()) {
            case "\n" -> "\\\\n";
            case "\r" -> "\\\\r";
            case "\t" -> "\\\\t";
            default -> "\\\\u%04x".formatted((int) found.group().charAt(0));
        });
    }

    /** The text, or its start and an ellipsis if it has more than {@code length} characters. */
    public static String shorten(String text, int length) {
        if (text.length() <= length) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length) + "…";
    }

    /** How many letters must be added, removed or changed to turn one text into the other. */
    public static int distance(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
