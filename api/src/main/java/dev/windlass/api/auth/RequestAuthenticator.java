package dev.windlass.api.auth;

import dev.windlass.api.problem.Problem;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.util.AsciiString;
import io.netty.util.NetUtil;
import org.jspecify.annotations.Nullable;

/** The checks that every request passes before its body is read. No method blocks. */
public final class RequestAuthenticator {
    private static final AsciiString FETCH_SITE = AsciiString.cached("sec-fetch-site");

    private final Tokens tokens;
    private final Sessions sessions;

    public RequestAuthenticator(Tokens tokens, Sessions sessions) {
        this.tokens = tokens;
        this.sessions = sessions;
    }

    /** Returns the principal of the bearer token. It can be anonymous only where no token is required. */
    public ApiPrincipal authenticate(HttpMethod method, String path, HttpHeaders headers) {
        String host = headers.get(HttpHeaderNames.HOST);
        // DNS rebinding: a page whose host name resolves to 127.0.0.1 would pass the same-origin check.
        if (tokens.isEmpty() && host != null && !isLoopback(host)) {
            throw new Problem(
                    403, "without tokens the server answers only as localhost; use that name, or set WINDLASS_TOKENS");
        }
        if (!method.equals(HttpMethod.GET) && !method.equals(HttpMethod.HEAD) && isCrossSite(headers, host)) {
            throw new Problem(403, "a page of another site cannot make changes here; call the API from a server");
        }
        ApiPrincipal principal = tokens.authenticateBearer(headers);
        if (!principal.isAuthenticated() && requiresToken(method, path)) {
            throw ApiPrincipal.createUnauthorized();
        }
        return principal;
    }

    /** A webhook has a signature instead, and the CloudEvents handshake precedes any authorization. */
    private static boolean requiresToken(HttpMethod method, String path) {
        return path.startsWith("/v1/")
                && !path.startsWith("/v1/hooks/")
                && !(method.equals(HttpMethod.OPTIONS) && isEventPath(path));
    }

    public static boolean isEventPath(String path) {
        return path.equals("/v1/events") || path.startsWith("/v1/events/");
    }

    /** Whether the request has a session cookie with a valid signature. Only {@link Sessions} checks for revocation. */
    public boolean hasSignedCookie(HttpHeaders headers) {
        return sessions.hasSignedCookie(headers);
    }

    /** Prefers {@code Sec-Fetch-Site}, which stays correct behind a proxy that rewrites the {@code Host} header. */
    private static boolean isCrossSite(HttpHeaders headers, @Nullable String host) {
        String site = headers.get(FETCH_SITE);
        if (site != null) {
            return !site.equals("same-origin") && !site.equals("none");
        }
        String origin = headers.get(HttpHeaderNames.ORIGIN);
        return origin != null
                && !origin.equalsIgnoreCase("http://" + host)
                && !origin.equalsIgnoreCase("https://" + host);
    }

    private static boolean isLoopback(String host) {
        int colon = host.lastIndexOf(':');
        String name = colon > host.lastIndexOf(']') ? host.substring(0, colon) : host;
        return (name.startsWith("127.") && NetUtil.isValidIpV4Address(name))
                || name.equalsIgnoreCase("localhost")
                || name.equals("[::1]");
    }
}
