package dev.windlass.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.windlass.connection.RedisCredentials;
import dev.windlass.error.InvalidInputException;
import java.io.File;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a Redis URL says. Any part of a malformed one may be a piece of a password, so no error repeats any. */
final class RedisUrl {
    private static final Pattern URL = Pattern.compile("redis(?<tls>s)?(?<sentinel>-sentinel)?://"
            + "(?:(?:(?<user>[^:/?#]*):)?(?<password>[^/?#]*)@)?(?<hosts>[^/?#@]+)"
            + "(?:/(?<database>\\d{1,5})?)?(?:\\?(?<query>[^#]*))?(?:#(?<name>[^@?\\s]+))?");
    private static final Pattern HOST =
            Pattern.compile("(?:(?<name>[\\w.-]+)|\\[(?<ipv6>[\\w:.%]+)])(?::(?<port>\\d{1,5}))?");
    private static final List<String> GENERAL_PARAMETERS = List.of("passwordFile", "waitForReplicas");
    private static final List<String> TLS_PARAMETERS = List.of("ca", "cert", "key");
    private static final List<String> SENTINEL_PARAMETERS =
            List.of("sentinelUser", "sentinelPassword", "sentinelMasterId");

    private final boolean tls;
    private final RedisCredentials credentials;
    private final List<String> addresses = new ArrayList<>();
    private final int database;
    private final Map<String, String> parameters = new HashMap<>();
    private final @Nullable String primaryName;

    RedisUrl(String url) {
        Matcher parts = URL.matcher(url.strip());
        if (!parts.matches()) {
            throw malformed();
        }
        boolean sentinel = parts.group("sentinel") != null;
        tls = parts.group("tls") != null;
        credentials = new RedisCredentials(decode(parts.group("user")), decode(parts.group("password")));
        database = Integer.parseInt(requireNonNullElse(parts.group("database"), "0"));
        for (String host : parts.group("hosts").split(",", -1)) {
            addresses.add(addressOf(host, sentinel ? "26379" : "6379"));
        }
        if (parts.group("query") != null) {
            for (String parameter : parts.group("query").split("&", -1)) {
                addParameter(parameter, sentinel);
            }
        }
        primaryName = parts.group("name") != null ? decode(parts.group("name")) : parameters.get("sentinelMasterId");
        if (sentinel != (primaryName != null)) {
            throw sentinel ? bad("expected the name that the sentinels know the primary by, after a #") : malformed();
        }
        if (parameters.containsKey("cert") != parameters.containsKey("key")) {
            throw bad("expected cert and key together");
        }
        if (parameters.containsKey("passwordFile") && !credentials.password().isEmpty()) {
            throw bad("expected a password or passwordFile, got both; write a user alone as redis://user:@host");
        }
        if (!parameters.getOrDefault("waitForReplicas", "true").matches("(?i)true|false")) {
            throw bad("waitForReplicas: expected true or false");
        }
    }

    private static String addressOf(String host, String usualPort) {
        Matcher parts = HOST.matcher(host);
        int port = parts.matches() ? Integer.parseInt(requireNonNullElse(parts.group("port"), usualPort)) : 0;
        if (port < 1 || port > 65_535) {
            throw malformed();
        }
        return requireNonNullElse(parts.group("name"), parts.group("ipv6")) + ":" + port;
    }

    private void addParameter(String parameter, boolean sentinel) {
        String[] pair = parameter.split("=", 2);
        boolean known = GENERAL_PARAMETERS.contains(pair[0])
                || (tls && TLS_PARAMETERS.contains(pair[0]))
                || (sentinel && SENTINEL_PARAMETERS.contains(pair[0]));
        if (!known || pair.length < 2) {
            throw bad(
                    "a parameter of the URL is unknown or has no value; any URL takes passwordFile and waitForReplicas,"
                            + " rediss:// takes ca, cert and key, and"
                            + " redis-sentinel:// takes sentinelUser and sentinelPassword");
        }
        parameters.put(pair[0], decode(pair[1]));
    }

    private static String decode(@Nullable String text) {
        try {
            // A plus stands for a space only in forms, and is common in generated passwords.
            return text == null ? "" : URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw malformed();
        }
    }

    private static InvalidInputException malformed() {
        return bad("expected a URL such as redis://host:6379, rediss://user:password@host or"
                + " redis-sentinel://host:26379#name, with special characters in a password percent-encoded");
    }

    static InvalidInputException bad(String problem) {
        return new InvalidInputException("redis", problem);
    }

    boolean tls() {
        return tls;
    }

    RedisCredentials credentials() {
        return credentials;
    }

    RedisCredentials sentinelCredentials() {
        return new RedisCredentials(
                parameters.getOrDefault("sentinelUser", ""), parameters.getOrDefault("sentinelPassword", ""));
    }

    /** Each as {@code host:port}: one server, some nodes of a cluster, or the sentinels. */
    List<String> addresses() {
        return List.copyOf(addresses);
    }

    int database() {
        return database;
    }

    /** False if a write is accepted without {@code WAIT}. */
    boolean waitForReplicas() {
        return Boolean.parseBoolean(parameters.getOrDefault("waitForReplicas", "true"));
    }

    /** The file that a parameter names, or null if the URL lacks the parameter. */
    @Nullable
    Path getReadableFile(String parameter) {
        String path = parameters.get(parameter);
        if (path == null) {
            return null;
        }
        File file = new File(path);
        if (!file.isFile() || !file.canRead()) {
            // The value given for a secret's file may be the secret itself.
            boolean isSecret = parameter.equals("key") || parameter.equals("passwordFile");
            throw bad(parameter + ": expected the path of a file that this process can read"
                    + (isSecret ? "" : ", got " + path));
        }
        return file.toPath();
    }

    /** What the sentinels call the primary, if the addresses are theirs. */
    @Nullable
    String primaryName() {
        return primaryName;
    }

    /** Where it points, with no credentials. */
    @Override
    public String toString() {
        return String.join(",", addresses) + (primaryName == null ? "" : "#" + primaryName);
    }
}
