package dev.windlass.internal.text;

/** Cleans up text that a user typed or pasted. */
public final class UserInput {
    private UserInput() {}

    /** Removes whitespace at both ends, including the no-break and zero-width spaces and the BOM that a paste can add. */
    public static String strip(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isPadding(text.charAt(start))) {
            start++;
        }
        while (end > start && isPadding(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    /** Strips {@code text}, and replaces each run of whitespace inside it with one space. */
    public static String normalizeSpaces(String text) {
        return strip(text).replaceAll("[\\s\\h]+", " ");
    }

    private static boolean isPadding(char character) {
        return Character.isWhitespace(character)
                || Character.isSpaceChar(character)
                || character == '\u200b'
                || character == '\ufeff';
    }
}
