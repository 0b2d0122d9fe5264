package dev.windlass.api.server;

import dev.windlass.api.problem.Problem;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.text.Strings;
import java.util.Set;
import java.util.regex.Pattern;

/** The path prefix of every route: empty, or with a leading and no trailing slash, such as {@code /jobs}. */
public record BasePath(String value) {
    private static final Pattern FORMAT = Pattern.compile("(?:/[A-Za-z0-9_~-][A-Za-z0-9._~-]*+)*+");

    /** Orchestrators and scrapers address the process directly, so these also work without the prefix. */
    private static final Set<String> PROBE_PATHS = Set.of("/health/liveness", "/health/readiness", "/prometheus");

    /** Accepts {@code jobs}, {@code /jobs} and {@code /jobs/}. */
    public static BasePath parse(String text) {
        String value = ("/" + text.strip().replaceFirst("^/", "")).replaceFirst("/$", "");
        if (value.length() > 200 || !FORMAT.matcher(value).matches()) {
            throw new InvalidInputException(
                    "--base-path",
                    "expected a path of up to 200 letters, digits and /._~- such as /jobs, got " + Strings.quote(text));
        }
        return new BasePath(value);
    }

    /** Returns {@code path} without the prefix, or throws a 404 {@link Problem}. */
    String strip(String path) {
        if (value.isEmpty() || PROBE_PATHS.contains(path)) {
            return path;
        }
        if (path.equals(value)) {
            return "/";
        }
        if (path.startsWith(value) && path.charAt(value.length()) == '/') {
            return path.substring(value.length());
        }
        throw new Problem(404, "this server's base path is " + value + "; a proxy must forward that prefix unchanged");
    }
}
