package dev.windlass.api.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.error.InvalidInputException;
import java.util.Base64;

/** Encodes a position in a list as a URL-safe cursor. */
public final class Cursors {
    private static final String PREFIX = "at:";

    private Cursors() {}

    public static String encode(String position) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString((PREFIX + position).getBytes(UTF_8));
    }

    public static String decode(String cursor) {
        String text;
        try {
            text = new String(Base64.getUrlDecoder().decode(cursor), UTF_8);
        } catch (IllegalArgumentException e) {
            text = "";
        }
        if (!text.startsWith(PREFIX)) {
            throw new InvalidInputException("cursor", "expected the \"next\" of an earlier page");
        }
        return text.substring(PREFIX.length());
    }
}
