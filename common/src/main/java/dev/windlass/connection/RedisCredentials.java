package dev.windlass.connection;

import static java.util.Objects.requireNonNull;

/**
 * A login to Redis. Its string form shows neither part.
 *
 * @param user the ACL user, or an empty string for the default user
 * @param password a password or an access token, or an empty string for none
 */
public record RedisCredentials(String user, String password) {
    public RedisCredentials {
        requireNonNull(user, "user");
        requireNonNull(password, "password");
    }

    @Override
    public String toString() {
        return "RedisCredentials";
    }
}
