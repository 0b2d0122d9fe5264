package dev.windlass.internal.redis;

import static java.util.Comparator.comparingLong;

import dev.windlass.internal.redis.RedisCallException.RecoveryAction;
import dev.windlass.internal.util.Futures;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the primary that the sentinels name. A deposed primary goes on taking writes for many seconds, all of which are
 * lost, and a sentinel may be behind. So all of them are asked, twice a second, and the latest epoch wins. Used on the I/O
 * thread only.
 */
final class PrimaryDiscovery {
    private static final Logger LOG = LoggerFactory.getLogger(PrimaryDiscovery.class);
    private static final long POLL_MILLIS = 500;

    /** Sentinels that are recreated count their epochs from 0, so an epoch that no sentinel repeats expires. */
    private static final long EPOCH_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Connector connector;
    private final List<Sentinel> sentinels;
    private final Runnable onSwitch;
    private @Nullable String primary;
    private long epoch;
    private long epochReceivedAtNanos;
    private boolean polling;

    PrimaryDiscovery(Connector connector, String name, Runnable onSwitch) {
        this.connector = connector;
        this.onSwitch = onSwitch;
        this.sentinels = connector.url().addresses().stream()
                .map(address -> new Sentinel(connector, address, name))
                .toList();
    }

    /** The primary's address. While no sentinel answers, it is the last that they named. */
    CompletableFuture<String> primary() {
        if (!polling) {
            polling = true;
            connector.io().scheduleWithFixedDelay(this::query, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
        }
        return query().thenApply(views -> Optional.ofNullable(primary).orElseThrow(this::describeFailure));
    }

    /** Whether most sentinels answer now, name this server, and are not replacing it. */
    CompletableFuture<Boolean> confirmPrimary(String address) {
        return query().thenApply(views -> views.size() > sentinels.size() / 2
                && address.equals(primary)
                && views.stream()
                        .noneMatch(view -> view.replacing() && view.primary().equals(address)));
    }

    /** What the sentinels say now. Once one has answered, the others get only {@link Sentinel#SLOW_NANOS}. */
    private CompletableFuture<List<Sentinel.View>> query() {
        List<Sentinel.View> views = new ArrayList<>();
        CompletableFuture<@Nullable Void> responded = new CompletableFuture<>();
        List<CompletableFuture<Void>> queries = sentinels.stream()
                .filter(sentinel -> primary == null || !sentinel.isSlow())
                .map(sentinel -> sentinel.query().thenAccept(view -> {
                    if (views.add(view) && views.size() == 1) {
                        connector
                                .io()
                                .schedule(() -> responded.complete(null), Sentinel.SLOW_NANOS, TimeUnit.NANOSECONDS);
                    }
                }))
                .toList();
        Futures.all(queries).whenComplete((all, error) -> responded.complete(null));
        return responded.thenApply(done -> updatePrimary(List.copyOf(views)));
    }

    private List<Sentinel.View> updatePrimary(List<Sentinel.View> views) {
        Comparator<Sentinel.View> byVotes = comparingLong(view -> views.stream()
                .filter(other -> other.primary().equals(view.primary()))
                .count());
        boolean epochIsRecent = System.nanoTime() - epochReceivedAtNanos < EPOCH_NANOS;
        views.stream()
                .filter(view -> view.epoch() >= epoch || !epochIsRecent)
                .max(comparingLong(Sentinel.View::epoch).thenComparing(byVotes))
                .ifPresent(this::setPrimary);
        return views;
    }

    private void setPrimary(Sentinel.View latest) {
        String before = primary;
        primary = latest.primary();
        epoch = latest.epoch();
        epochReceivedAtNanos = System.nanoTime();
        if (before != null && !before.equals(primary)) {
            LOG.info("The primary is now {}, instead of {}", primary, before);
            onSwitch.run();
        }
    }

    private RedisCallException describeFailure() {
        List<RedisCallException> failures =
                sentinels.stream().map(Sentinel::lastFailure).toList();
        return failures.stream()
                .filter(failure -> failure.recoveryAction() == RecoveryAction.NONE)
                .findFirst()
                .orElse(failures.get(0));
    }
}
