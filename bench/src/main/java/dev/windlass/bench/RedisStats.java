package dev.windlass.bench;

import dev.windlass.localredis.LocalRedis;

/** Numbers from a server's {@code INFO}. */
public final class RedisStats {
    private RedisStats() {}

    public static double of(LocalRedis server, String field) {
        return server.command("INFO")
                .lines()
                .filter(line -> line.startsWith(field + ":"))
                .mapToDouble(line -> Double.parseDouble(line.substring(field.length() + 1)))
                .findFirst()
                .orElseThrow();
    }
}
