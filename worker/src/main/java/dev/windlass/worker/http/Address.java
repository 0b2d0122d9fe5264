package dev.windlass.worker.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.windlass.error.InvalidInputException;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a URL that a request needs.
 *
 * @param authority the host, and the port if the URL has one
 * @param target the path and query
 * @param credentials {@code user:password}, decoded
 */
record Address(
        boolean tls,
        String host,
        int port,
        String authority,
        String target,
        @Nullable String credentials) {
    /** URI finds no host in a name with an underscore, which Compose services often have. */
    private static final Pattern AUTHORITY =
            Pattern.compile("(?:([^@]*)@)?((?:([\\w.-]+)|\\[([\\p{XDigit}:.]+)])(?::(\\d{1,5}))?)");

    static Address of(URI given) {
        URI url = URI.create(given.toASCIIString());
        boolean tls = "https".equalsIgnoreCase(url.getScheme());
        Matcher parts = AUTHORITY.matcher(requireNonNullElse(url.getRawAuthority(), ""));
        if (!parts.matches() || !(tls || "http".equalsIgnoreCase(url.getScheme()))) {
            throw invalid();
        }
        int usualPort = tls ? 443 : 80;
        int port = parts.group(5) == null ? usualPort : Integer.parseInt(parts.group(5));
        if (port < 1 || port > 65_535) {
            throw invalid();
        }
        String path = url.getRawPath().isEmpty() ? "/" : url.getRawPath();
        String user = parts.group(1);
        return new Address(
                tls,
                requireNonNullElse(parts.group(3), parts.group(4)),
                port,
                parts.group(2),
                url.getRawQuery() == null ? path : path + "?" + url.getRawQuery(),
                user == null ? null : decode(user.contains(":") ? user : user + ":"));
    }

    /** The header value for the credentials, if there are any. */
    Optional<String> getBasicAuthorization() {
        return Optional.ofNullable(credentials)
                .map(present -> "Basic " + Base64.getEncoder().encodeToString(present.getBytes(UTF_8)));
    }

    static String decode(String part) {
        return URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
    }

    static InvalidInputException invalid() {
        return new InvalidInputException(
                "url", "expected an http or https URL, such as \"http://127.0.0.1:3000/jobs\"");
    }

    @Override
    public String toString() {
        return (tls ? "https://" : "http://") + authority;
    }
}
