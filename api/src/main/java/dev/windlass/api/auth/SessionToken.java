package dev.windlass.api.auth;

import dev.windlass.internal.util.Ids;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The content of a session cookie. It is signed with the digest of an API token, so every API process that has the token
 * can verify it, and it becomes invalid when the token is removed.
 */
record SessionToken(String id, Instant expiresAt) {
    private static final Pattern FORMAT = Pattern.compile("(\\p{Alnum}{1,32})\\.(\\d{1,12})\\.\\p{XDigit}{64}");

    static SessionToken create(Instant expiresAt) {
        return new SessionToken(Ids.next(), expiresAt);
    }

    /** The signature covers {@code scope}, because a revocation is stored in one deployment only. */
    String sign(byte[] key, String scope) {
        String content = id + "." + expiresAt.getEpochSecond();
        return content + "."
                + HexFormat.of()
                        .formatHex(Hmac.create(key, "session " + scope + " " + content)
                                .doFinal());
    }

    /** Returns empty if {@code value} is malformed, expired, or signed with another key or scope. */
    static Optional<SessionToken> verify(String value, byte[] key, String scope, Instant now) {
        Matcher parts = FORMAT.matcher(value);
        if (!parts.matches()) {
            return Optional.empty();
        }
        return Optional.of(new SessionToken(parts.group(1), Instant.ofEpochSecond(Long.parseLong(parts.group(2)))))
                .filter(token -> token.expiresAt.isAfter(now) && Hmac.isEqual(token.sign(key, scope), value));
    }
}
