package dev.windlass.api.server;

import static java.time.Duration.ofSeconds;

import java.time.Duration;

/**
 * The limits at which the server rejects work, so that it does not run out of memory.
 *
 * @param maxBodyBytes the total size of the requests and responses in flight
 * @param maxBufferedBytes the total size of incomplete request heads and pipelined requests
 * @param maxLongPolls the number of concurrent requests with {@code ?wait=}
 * @param idleTimeout the time that a connection may take to send the head of its next request
 * @param transferTimeout the time that a client may take to send a body or to read a response
 */
public record ServerLimits(
        int maxConnections,
        long maxBodyBytes,
        long maxBufferedBytes,
        int maxLongPolls,
        Duration idleTimeout,
        Duration transferTimeout) {
    public static final int MAX_BODY_BYTES = 16 << 20;

    /** Single sign-on proxies add cookies and tokens of several KiB each. */
    public static final int MAX_HEADER_BYTES = 32 << 10;

    /** The body limit without a token. It fits the largest payload, form-encoded. */
    static final int MAX_ANONYMOUS_BODY_BYTES = 3 << 20;

    /** The largest body whose signature is verified, without buffering it. GitHub sends up to 25 MB. */
    static final int MAX_SIGNED_BODY_BYTES = 32 << 20;

    /** A body up to this size is parsed on the event loop, and has priority over larger ones. */
    public static final int SMALL_BODY_BYTES = 64 << 10;

    /** A head up to this size is covered by {@code maxConnections} instead of a budget, so a probe is never rejected. */
    static final int SMALL_HEAD_BYTES = 2 << 10;

    /** An estimate of the heap that one parsed header occupies in addition to its text. */
    static final int HEADER_OVERHEAD_BYTES = 112;

    /**
     * A body is copied twice more on its way to Redis, so bodies get a fifth of the heap. The idle timeout exceeds the 600
     * seconds for which Google Cloud's load balancers keep a connection, so that the load balancer closes the connection first.
     */
    public static ServerLimits standard() {
        long heapBytes = Runtime.getRuntime().maxMemory();
        return new ServerLimits(
                (int) Math.min(20_000, heapBytes / (24 << 10)),
                Math.max(2L * MAX_BODY_BYTES, heapBytes / 5),
                heapBytes / 32,
                2_000,
                ofSeconds(620),
                ofSeconds(60));
    }
}
