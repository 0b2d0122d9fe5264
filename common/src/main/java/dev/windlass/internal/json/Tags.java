package dev.windlass.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.text.UserInput;
import java.text.Normalizer;
import java.util.Collection;
import java.util.List;

/** The one form of a tag, for jobs and filters alike, so that a filter matches a tag however it was typed or pasted. */
public final class Tags {
    private static final int MAX_COUNT = 32;
    private static final int MAX_BYTES = 200;

    private Tags() {}

    public static String normalize(String field, String tag) {
        String normalized = Normalizer.normalize(UserInput.strip(tag), Normalizer.Form.NFC);
        int byteCount = normalized.getBytes(UTF_8).length;
        if (byteCount > MAX_BYTES) {
            throw new InvalidInputException(field, "expected at most " + MAX_BYTES + " bytes, got " + byteCount);
        }
        if (normalized.chars().anyMatch(character -> character == ',' || Character.isISOControl(character))) {
            throw new InvalidInputException(field, "expected one tag, with no comma or control character");
        }
        return Validation.key(field, normalized);
    }

    /** Returns the tags sorted and without duplicates. */
    public static List<String> normalizeAll(Collection<String> tags) {
        List<String> normalized = tags.stream()
                .map(tag -> normalize("tags", tag))
                .distinct()
                .sorted()
                .toList();
        if (normalized.size() > MAX_COUNT) {
            throw new InvalidInputException(
                    "tags", "expected at most " + MAX_COUNT + " tags, got " + normalized.size());
        }
        return normalized;
    }
}
