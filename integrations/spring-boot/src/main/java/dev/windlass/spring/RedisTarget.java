package dev.windlass.spring;

import dev.windlass.connection.RedisTls;
import org.jspecify.annotations.Nullable;

/** The Redis that the starter's client connects to. */
record RedisTarget(String url, @Nullable RedisTls tls) {
    static final RedisTarget DEFAULT = new RedisTarget("redis://127.0.0.1:6379", null);

    /** Adds {@code name=value&...} to the URL's query, which comes before a Sentinel URL's fragment. */
    RedisTarget withParameters(@Nullable String query) {
        if (query == null || query.isBlank()) {
            return this;
        }
        String[] parts = url.strip().split("(?=#)", 2);
        String separator = parts[0].contains("?") ? "&" : "?";
        return new RedisTarget(parts[0] + separator + query.strip() + (parts.length > 1 ? parts[1] : ""), tls);
    }

    /** Leaves out the URL, which may hold a password. */
    @Override
    public String toString() {
        return "RedisTarget";
    }
}
