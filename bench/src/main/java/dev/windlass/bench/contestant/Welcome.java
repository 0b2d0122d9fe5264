package dev.windlass.bench.contestant;

import java.io.Serializable;

/** The standard payload: about 105 bytes of JSON, which the handler receives parsed. */
public record Welcome(long userId, String email, String template, String locale, long n) implements Serializable {
    public static Welcome of(long n) {
        return new Welcome(n, "user" + n + "@example.com", "welcome-email-v2", "en-GB", n);
    }
}
