package dev.windlass.api.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.windlass.Windlass;
import dev.windlass.spi.Markers;
import io.netty.handler.codec.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Dashboard sessions. A session is a signed cookie, and signing out stores a revocation marker in Redis until the cookie
 * expires.
 *
 * <p>Browsers share cookies between the ports of a host, so a cookie's name includes a hash of the Redis address, the
 * namespace, the base path and the token. Replicas of one deployment agree on the name, and other deployments do not.
 */
public final class Sessions {
    private static final Duration LIFETIME = Duration.ofHours(12);

    private record Session(Cookie cookie, SessionToken token, ApiPrincipal principal) {
        String revocationKey() {
            return "session:" + token.id();
        }
    }

    private final Tokens tokens;
    private final String cookiePath;
    private final String scope;
    private final Markers markers;
    private final Map<Tokens.Token, Cookie> sessionCookies = new LinkedHashMap<>();

    public Sessions(Windlass windlass, Tokens tokens, String basePath) {

        this.tokens = tokens;
        this.markers = windlass.runtime().markers();
        this.cookiePath = basePath.isEmpty() ? "/" : basePath;
        this.scope =
                windlass.runtime().redisAddress() + " " + windlass.runtime().namespace() + " " + basePath;
        tokens.list()
                .forEach(
                        token -> sessionCookies.put(token, createCookie("windlass_session", token.digest(), LIFETIME)));
    }

    /** Creates a cookie that other deployments on the same host neither read nor overwrite. */
    public Cookie createCookie(String prefix, Duration maxAge) {
        return createCookie(prefix, prefix.getBytes(UTF_8), maxAge);
    }

    private Cookie createCookie(String prefix, byte[] key, Duration maxAge) {
        String suffix =
                HexFormat.of().formatHex(Hmac.create(key, "cookie " + scope).doFinal(), 0, 4);
        return new Cookie(prefix + "_" + suffix, cookiePath, maxAge);
    }

    /**
     * Returns the principal of the bearer token, or else of a session that is not revoked. Blocks on Redis.
     *
     * @throws StorageException if the request has a session and Redis is unavailable
     */
    public ApiPrincipal authenticate(HttpHeaders headers) {
        ApiPrincipal bearer = tokens.authenticateBearer(headers);
        if (bearer.isAuthenticated()) {
            return bearer;
        }
        return findSignedSessions(headers).stream()
                .filter(session -> !isRevoked(session))
                .map(session -> session.principal().withSession())
                .findFirst()
                .orElse(ApiPrincipal.ANONYMOUS);
    }

    /** Returns the {@code Set-Cookie} values that replace the browser's session with one for {@code secret}. */
    public List<String> signIn(String secret, HttpHeaders headers) {
        Tokens.Token token = tokens.findToken(secret);
        if (token == null) {
            return List.of();
        }
        Cookie cookie = requireNonNull(sessionCookies.get(token));
        String value = SessionToken.create(Instant.now().plus(LIFETIME)).sign(token.digest(), scope);
        List<Session> previous = findSignedSessions(headers);
        previous.forEach(this::revoke);
        return Stream.concat(
                        Stream.of(cookie.set(value, headers)),
                        previous.stream()
                                .map(Session::cookie)
                                .filter(other -> !other.equals(cookie))
                                .map(Cookie::clear))
                .toList();
    }

    /**
     * Revokes the request's sessions on every API process, and returns the {@code Set-Cookie} values that delete them.
     *
     * @throws StorageException if Redis is unavailable; the sessions then remain valid
     */
    public List<String> signOut(HttpHeaders headers) {
        List<Session> sessions = findSignedSessions(headers);
        sessions.forEach(this::revoke);
        return sessions.stream().map(session -> session.cookie().clear()).toList();
    }

    /** Does not check for revocation, so it does not block and must not be used to grant access. */
    boolean hasSignedCookie(HttpHeaders headers) {
        return !findSignedSessions(headers).isEmpty();
    }

    private List<Session> findSignedSessions(HttpHeaders headers) {
        List<Session> sessions = new ArrayList<>();
        sessionCookies.forEach((token, cookie) -> cookie.read(headers)
                .flatMap(value -> SessionToken.verify(value, token.digest(), scope, Instant.now()))
                .ifPresent(session -> sessions.add(new Session(cookie, session, token.principal()))));
        return sessions;
    }

    private void revoke(Session session) {
        // The marker outlives the cookie even if the clocks of the API processes differ by an hour.
        markers.put(session.revocationKey(), "revoked", LIFETIME.plusHours(1));
    }

    private boolean isRevoked(Session session) {
        return markers.get(session.revocationKey()).isPresent();
    }
}
