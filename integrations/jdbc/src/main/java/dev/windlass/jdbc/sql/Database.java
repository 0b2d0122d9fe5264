package dev.windlass.jdbc.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.error.InvalidInputException;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where statements run. Its secrets appear neither in its errors nor in its {@code toString}. */
public final class Database {
    private static final Pattern SECRET =
            Pattern.compile("(?i)(?:password|pwd|secret|token)=([^&;]+)|//[^/:@]*:([^@]+)@|:[^:/@]+/([^/@]+)@");
    private static final Pattern POSTGRES_FORM = Pattern.compile("jdbc:postgresql:(//[^/@?]*/[^/?]*|[^/?]+|/)(\\?.*)?");
    private static final Pattern POSTGRES_SECRET = Pattern.compile("(?<=[?&])((?:ssl)?password)=([^&]*)");

    private final Dialect dialect;
    private final String urlPrefix;
    private final String url;
    private final Properties properties = new Properties();
    private final List<String> secrets = new ArrayList<>();

    /** Validates the URL. It neither looks up a driver nor connects. */
    public Database(String url, @Nullable String user, @Nullable String password) {
        Matcher prefix = Pattern.compile("jdbc:[\\w-]+:").matcher(url);
        if (!prefix.lookingAt()) {
            throw new InvalidInputException("url", "expected a JDBC URL such as jdbc:postgresql://host:5432/database");
        }
        this.urlPrefix = prefix.group();
        this.dialect = Dialect.fromUrl(url);
        if (user != null) {
            properties.setProperty("user", user);
        }
        if (password != null && !password.isEmpty()) {
            properties.setProperty("password", password);
            secrets.add(password);
        }
        SECRET.matcher(url)
                .results()
                .flatMap(match -> Stream.of(match.group(1), match.group(2), match.group(3)))
                .filter(Objects::nonNull)
                .forEach(secrets::add);
        this.url = dialect == Dialect.POSTGRESQL ? forPostgres(url) : url;
    }

    /** PostgreSQL's driver logs a URL that it cannot read, so it is given one with no password in it. */
    private String forPostgres(String given) {
        if (!POSTGRES_FORM.matcher(given).matches()) {
            throw new InvalidInputException(
                    "url",
                    "expected jdbc:postgresql://host:port/database, with user and password as fields of their own");
        }
        properties.setProperty("ApplicationName", "windlass");
        properties.setProperty("tcpKeepAlive", "true");
        return POSTGRES_SECRET.matcher(given).replaceAll(secret -> {
            String value = decode(secret.group(2));
            properties.setProperty(secret.group(1), value);
            secrets.add(value);
            return "";
        });
    }

    private static String decode(String value) {
        try {
            return URLDecoder.decode(value, UTF_8);
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException(
                    "url", "its password has a stray %; give the password as a field of its own");
        }
    }

    Driver findDriver(ClassLoader drivers) {
        try {
            for (Driver driver : ServiceLoader.load(Driver.class, drivers)) {
                if (driver.acceptsURL(url)) {
                    return driver;
                }
            }
        } catch (SQLException e) {
            throw new InvalidInputException("url", "the driver for " + urlPrefix + " cannot read it; check its form");
        }
        throw new InvalidInputException(
                "url",
                "no driver takes this " + urlPrefix
                        + " URL; check its form, or put the driver's jar in the --plugins directory");
    }

    Connection connect(Driver driver) throws SQLException {
        return driver.connect(url, properties);
    }

    Dialect dialect() {
        return dialect;
    }

    /** The text without the URL and the passwords, which a driver may quote. */
    String hideSecrets(String text) {
        String hidden = text.replace(url, "(the URL)");
        for (String secret : secrets) {
            hidden = secret.isEmpty() ? hidden : hidden.replace(secret, "***");
        }
        return hidden;
    }
}
