package dev.windlass.internal.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides how many replicas must confirm a durable write on one node. A primary with no replica may simply have none, or
 * its replica may just have been promoted, and then every write to it will be lost. Used on the I/O thread only.
 */
final class ReplicaAckPolicy {
    static final String NO_WAIT_ADVICE =
            "To accept jobs that a failover can lose, add waitForReplicas=false to the URL's parameters";
    static final String PLACEHOLDER_HINT =
            " (a hosted service that lists a placeholder replica needs waitForReplicas=false in the URL)";

    private static final long DECISION_TTL_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** A returning replica can be promoted within a second. */
    private static final long SHORT_DECISION_TTL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** With no sentinels to ask, how long a deposed primary is given to find out. */
    private static final long FAILOVER_NANOS = TimeUnit.SECONDS.toNanos(3);

    private @Nullable CompletableFuture<Integer> decision;
    private @Nullable RedisConnection decidedFor;
    private @Nullable RedisConnection waitAllowedOn;
    private long decidedAtNanos;
    private @Nullable String runWithReplicas;
    private @Nullable Long replicasMissedAt;

    /** The number of replicas to wait for. It fails if nothing may be written yet. */
    CompletableFuture<Integer> getRequiredReplicas(
            RedisConnection connection, int minReplicas, boolean useWait, @Nullable PrimaryDiscovery sentinels) {
        if (decision == null || decidedFor != connection || isStale(decision, sentinels != null)) {
            decidedFor = connection;
            decidedAtNanos = System.nanoTime();
            decision = connection
                    .info()
                    .thenCompose(info -> decideReplicaCount(info, minReplicas, sentinels)
                            .thenCompose(count -> useWait
                                    ? checkWaitAllowed(connection, info).thenApply(_ -> count)
                                    : completedFuture(0)));
        }
        return decision;
    }

    /** Makes the next write check the replicas again. */
    void invalidate() {
        decision = null;
    }

    /** Finds a blocked {@code WAIT} before the first write, which would otherwise be stored and then reported as failed. */
    private CompletableFuture<?> checkWaitAllowed(RedisConnection connection, ServerInfo info) {
        if (waitAllowedOn == connection || info.replicas() == 0 || info.isReplica()) {
            return completedFuture(true);
        }
        return connection.probeWait().handle((_, error) -> {
            if (error == null) {
                waitAllowedOn = connection;
                return true;
            }
            RedisCallException failure = RedisCallException.of(error);
            throw failure.recoveryAction() == RedisCallException.RecoveryAction.NONE
                    ? RedisCallException.permanentError("lists a replica but does not allow WAIT, so no write can be"
                            + " confirmed: it " + failure.getMessage() + ". " + NO_WAIT_ADVICE)
                    : failure;
        });
    }

    private boolean isStale(CompletableFuture<Integer> known, boolean hasSentinels) {
        if (!known.isDone()) {
            return false;
        }
        boolean shortLived = known.isCompletedExceptionally() || (hasSentinels && known.join() == 0);
        return System.nanoTime() - decidedAtNanos > (shortLived ? SHORT_DECISION_TTL_NANOS : DECISION_TTL_NANOS);
    }

    private CompletableFuture<Integer> decideReplicaCount(
            ServerInfo info, int minReplicas, @Nullable PrimaryDiscovery sentinels) {
        info.checkUsable();
        info.eviction().ifPresent(reason -> {
            throw RedisCallException.permanentError(reason);
        });
        if (info.isReplica()) {
            // A cluster's replica takes no write, and redirects it.
            return completedFuture(Math.max(1, minReplicas));
        }
        if (info.replicas() < minReplicas) {
            throw RedisCallException.transientError(
                    "it has " + info.replicas() + " of the " + minReplicas + " replicas that min-replicas demands");
        }
        if (info.replicas() > 0) {
            runWithReplicas = info.text("run_id");
            replicasMissedAt = null;
            return completedFuture(Math.max(1, minReplicas));
        }
        CompletableFuture<Boolean> primary = sentinels == null
                ? completedFuture(!hasJustLostReplicas(info))
                : sentinels.confirmPrimary(info.address());
        return primary.thenApply(confirmed -> {
            if (!confirmed) {
                throw RedisCallException.transientError("it has no replica, and "
                        + (sentinels == null ? "one may have taken its place" : "most sentinels do not vouch for it"));
            }
            return 0;
        });
    }

    private boolean hasJustLostReplicas(ServerInfo info) {
        if (!info.text("run_id").equals(runWithReplicas)) {
            return false;
        }
        if (replicasMissedAt == null) {
            replicasMissedAt = System.nanoTime();
        }
        return System.nanoTime() - replicasMissedAt < FAILOVER_NANOS;
    }
}
