package dev.windlass.worker.http;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The current IP addresses of one host name. All its state belongs to one I/O thread. */
final class HostAddresses {
    /** A blocking lookup. */
    @FunctionalInterface
    interface Resolver {
        List<InetAddress> resolve(String host) throws UnknownHostException;
    }

    /** How names are resolved, and how often while connections are being reused. */
    record DnsSettings(Resolver resolver, Duration refreshInterval) {
        static final DnsSettings SYSTEM =
                new DnsSettings(host -> List.of(InetAddress.getAllByName(host)), Duration.ofSeconds(1));
    }

    private final String host;
    private final DnsSettings settings;
    private final Executor lookupExecutor;
    private final Executor io;
    private List<InetAddress> current = List.of();
    private @Nullable CompletableFuture<List<InetAddress>> pendingLookup;
    private long resolvedAtNanos;

    HostAddresses(String host, DnsSettings settings, Executor lookupExecutor, Executor io) {
        this.host = host;
        this.settings = settings;
        this.lookupExecutor = lookupExecutor;
        this.io = io;
    }

    /** Completes on the I/O thread. Concurrent callers share one lookup, and a failed lookup keeps the known addresses. */
    CompletableFuture<List<InetAddress>> resolve() {
        if (pendingLookup == null || pendingLookup.isDone()) {
            pendingLookup = CompletableFuture.supplyAsync(this::lookUpHost, lookupExecutor)
                    .whenCompleteAsync(
                            (addresses, error) -> {
                                resolvedAtNanos = System.nanoTime();
                                current = error == null ? addresses : current;
                            },
                            io);
        }
        return pendingLookup;
    }

    /** Starts a lookup in the background if the last one is older than the refresh interval. */
    void refreshIfDue() {
        if (System.nanoTime() - resolvedAtNanos > settings.refreshInterval().toNanos()) {
            resolve();
        }
    }

    boolean contains(InetAddress address) {
        return current.contains(address);
    }

    private List<InetAddress> lookUpHost() {
        try {
            return settings.resolver().resolve(host);
        } catch (UnknownHostException e) {
            throw new CompletionException(e);
        }
    }
}
