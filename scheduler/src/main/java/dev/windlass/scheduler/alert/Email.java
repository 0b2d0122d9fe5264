package dev.windlass.scheduler.alert;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Validation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to send mail, and to whom.
 *
 * @param from an address, with or without a name, as in {@code Windlass <jobs@example.com>}
 */
public record Email(
        String host,
        int port,
        Tls tls,
        @Nullable String username,
        @Nullable String password,
        String from,
        List<String> to) {
    /** How the connection is protected. With TLS, the server's certificate must be trusted and must name the host. */
    public enum Tls {
        /** Upgrades the connection, and sends nothing if the server cannot. */
        STARTTLS(587),
        /** Speaks TLS from the first byte. */
        IMPLICIT(465),
        /** For a relay on a network that you trust. */
        NONE(25);

        private final int usualPort;

        Tls(int usualPort) {
            this.usualPort = usualPort;
        }

        public int usualPort() {
            return usualPort;
        }
    }

    public Email {
        if (!host.matches("[\\w.-]+|[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]+")) {
            throw new InvalidInputException("host", "expected a host name alone, with no scheme, user or port");
        }
        Validation.range("port", port, 1, 65_535);
        if ((username == null) != (password == null)) {
            throw new InvalidInputException(
                    username == null ? "username" : "password",
                    "is missing; give both a username and a password, or neither");
        }
        if (password != null && tls == Tls.NONE) {
            throw new InvalidInputException(
                    "tls", "\"none\" would send the password in the clear; use starttls or implicit");
        }
        if (to.isEmpty()) {
            throw new InvalidInputException("to", "expected at least one address");
        }
        to = List.copyOf(to);
    }

    /** Leaves out the credentials. */
    @Override
    public String toString() {
        return "Email[" + host + ":" + port + ", to " + to + "]";
    }
}
