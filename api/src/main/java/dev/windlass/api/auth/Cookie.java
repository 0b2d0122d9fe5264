package dev.windlass.api.auth;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.cookie.CookieHeaderNames;
import io.netty.handler.codec.http.cookie.DefaultCookie;
import io.netty.handler.codec.http.cookie.ServerCookieDecoder;
import io.netty.handler.codec.http.cookie.ServerCookieEncoder;
import java.time.Duration;
import java.util.Optional;

/** An {@code HttpOnly}, {@code SameSite=Lax} cookie. {@link Sessions#createCookie} scopes one to this dashboard. */
public record Cookie(String name, String path, Duration maxAge) {
    public Optional<String> read(HttpHeaders request) {
        return request.getAll(HttpHeaderNames.COOKIE).stream()
                .flatMap(header -> ServerCookieDecoder.LAX.decodeAll(header).stream())
                .filter(cookie -> cookie.name().equals(name))
                .map(cookie -> cookie.value())
                .findFirst();
    }

    /** Returns a {@code Set-Cookie} value. TLS terminates at a proxy, so the {@code Origin} header decides {@code Secure}. */
    public String set(String value, HttpHeaders request) {
        return encode(value, maxAge, request.get(HttpHeaderNames.ORIGIN, "").startsWith("https:"));
    }

    /** Returns the {@code Set-Cookie} value that deletes the cookie. */
    public String clear() {
        return encode("", Duration.ZERO, false);
    }

    private String encode(String value, Duration age, boolean secure) {
        DefaultCookie cookie = new DefaultCookie(name, value);
        cookie.setPath(path);
        cookie.setMaxAge(age.toSeconds());
        cookie.setHttpOnly(true);
        cookie.setSameSite(CookieHeaderNames.SameSite.Lax);
        cookie.setSecure(secure);
        return ServerCookieEncoder.STRICT.encode(cookie);
    }
}
