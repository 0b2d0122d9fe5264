package dev.windlass.api.dashboard;

import dev.windlass.internal.text.Strings;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** The message that the page after a change shows. */
public record Notice(String text, boolean warning) {
    private static final int MAX_LENGTH = 400;

    public Notice {
        text = Strings.shorten(text.strip(), MAX_LENGTH);
    }

    /** Returns empty for a cookie value that {@link #encode()} did not produce. */
    static Optional<Notice> decode(String cookieValue) {
        return cookieValue.matches("[01](?:[\\w.*+-]++|%\\p{XDigit}{2})++")
                ? Optional.of(new Notice(
                        URLDecoder.decode(cookieValue.substring(1), StandardCharsets.UTF_8),
                        cookieValue.startsWith("1")))
                : Optional.empty();
    }

    String encode() {
        return (warning ? "1" : "0") + PageUrl.encode(text);
    }
}
