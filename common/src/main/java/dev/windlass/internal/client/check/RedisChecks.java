package dev.windlass.internal.client.check;

import dev.windlass.check.Finding;
import dev.windlass.check.Finding.Kind;
import dev.windlass.check.Severity;
import dev.windlass.error.StorageException;
import dev.windlass.internal.redis.DurableWriteProbe;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.redis.ServerInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What each primary's {@code INFO} shows. Hosted services block {@code CONFIG}, so nothing else is asked. */
final class RedisChecks {
    private static final int NEARLY_FULL_PERCENT = 85;
    private static final int FULL_PERCENT = 98;
    private static final List<String> SAVE_STATUS_FIELDS =
            List.of("aof_last_write_status", "aof_last_bgrewrite_status", "rdb_last_bgsave_status");

    private final ServerInfo server;
    private final List<Finding> findings = new ArrayList<>();

    private RedisChecks(ServerInfo server) {
        this.server = server;
    }

    static List<Finding> checkServers(ScriptExecutor redis) {
        return redis.servers().stream()
                .flatMap(
                        server -> checkServer(server, redis.options().minReplicas(), redis.waitsForReplicas()).stream())
                .toList();
    }

    /** Makes a durable write, which can take as long as the client's timeout. */
    static Optional<Finding> checkDurableWrite(ScriptExecutor redis) {
        try {
            DurableWriteProbe.checkDurableWrite(redis);
            return Optional.empty();
        } catch (StorageException e) {
            return Optional.of(new Finding(
                    Kind.REDIS_REPLICAS + ":write",
                    Kind.REDIS_REPLICAS,
                    Severity.CRITICAL,
                    "Redis",
                    null,
                    null,
                    null,
                    "A test write failed, so enqueueing fails too. "
                            + e.withOutcomeUnknown(false).getMessage() + ".",
                    "Restore the replicas, or see \"Hosted services\" on the manual's page on Redis."));
        }
    }

    static List<Finding> checkServer(ServerInfo server, int minReplicas, boolean waitsForReplicas) {
        RedisChecks checks = new RedisChecks(server);
        checks.checkEvictionPolicy();
        checks.checkEvictions();
        checks.checkMemory();
        checks.checkPersistence();
        checks.checkReplicas(minReplicas);
        checks.describeDurability(waitsForReplicas);
        return checks.findings;
    }

    private void checkEvictionPolicy() {
        String policy = server.text("maxmemory_policy");
        Optional<String> unfit = server.unfit();
        if (unfit.isPresent()) {
            add(
                    Kind.REDIS_UNFIT,
                    Severity.CRITICAL,
                    unfit.get() + ".",
                    "Set maxmemory-policy to noeviction. Until then, enqueueing is refused.");
        } else if (policy.startsWith("allkeys")) {
            add(
                    Kind.REDIS_UNFIT,
                    Severity.NOTICE,
                    "Its maxmemory-policy is " + policy + ", so it would delete jobs if it were given a maxmemory.",
                    "Set the policy to noeviction.");
        }
    }

    /** The counter shows a loss even where a proxy hides the policy. A volatile policy evicts only keys with a TTL. */
    private void checkEvictions() {
        long evictedCount = server.number("evicted_keys");
        if (evictedCount > 0) {
            boolean volatileOnly = server.text("maxmemory_policy").startsWith("volatile");
            add(
                    Kind.REDIS_EVICTIONS,
                    volatileOnly ? Severity.WARNING : Severity.CRITICAL,
                    "It has evicted " + QueueChecks.formatCount(evictedCount, "key")
                            + " since its statistics were reset, so " + (volatileOnly ? "data" : "jobs")
                            + " may have been lost.",
                    "Set maxmemory-policy to noeviction, enqueue any lost work again, and clear this with CONFIG RESETSTAT.");
        }
    }

    private void checkMemory() {
        boolean capped = server.number("maxmemory") > 0;
        long limit = server.number(capped ? "maxmemory" : "total_system_memory");
        // Redis leaves the buffers of replicas and of the append-only file out when it compares with maxmemory.
        long used = server.number("used_memory") - (capped ? server.number("mem_not_counted_for_evict") : 0);
        long percent = limit == 0 ? 0 : used * 100 / limit;
        if (percent >= NEARLY_FULL_PERCENT) {
            add(
                    Kind.REDIS_FULL,
                    percent >= FULL_PERCENT ? Severity.CRITICAL : Severity.WARNING,
                    "It uses " + percent + "% of " + (capped ? "its maxmemory" : "its machine's memory") + " ("
                            + (limit >> 20) + " MiB). When it is full, "
                            + (capped ? "enqueueing is refused." : "it may be killed."),
                    "Give it more memory, add workers to drain the queues, delete dead jobs, or shorten history.");
        }
    }

    private void checkPersistence() {
        List<String> failing = SAVE_STATUS_FIELDS.stream()
                .filter(field -> server.text(field).equals("err"))
                .toList();
        if (!failing.isEmpty()) {
            add(
                    Kind.REDIS_PERSISTENCE,
                    Severity.CRITICAL,
                    "It cannot write to its disk (" + String.join(", ", failing)
                            + ": err), so it may refuse jobs, or lose them in a restart.",
                    "Read Redis's log, and check its disk's free space and permissions. Do not restart it until it has saved.");
        }
    }

    private void checkReplicas(int minReplicas) {
        if (server.replicas() < minReplicas) {
            add(
                    Kind.REDIS_REPLICAS,
                    Severity.CRITICAL,
                    "It has " + server.replicas() + " of the " + minReplicas
                            + " replicas that min-replicas demands, so enqueueing is refused.",
                    "Bring the replicas back, or lower --min-replicas.");
        } else if (server.text("min_slaves_good_slaves").equals("0")) {
            add(
                    Kind.REDIS_REPLICAS,
                    Severity.CRITICAL,
                    "It has none of the replicas that its min-replicas-to-write requires, so it rejects every write.",
                    "Bring the replicas back, or set min-replicas-to-write to 0.");
        }
    }

    private void describeDurability(boolean waitsForReplicas) {
        String fix = server.number("aof_enabled") == 0
                ? "To keep jobs through a restart, set appendonly yes."
                : server.replicas() == 0
                        ? "To keep jobs if its machine is lost, add a replica."
                        : "No action is needed.";
        add(Kind.REDIS_DURABILITY, Severity.NOTICE, server.describeDurability(waitsForReplicas) + ".", fix);
    }

    private void add(Kind kind, Severity severity, String problem, String fix) {
        String address = server.address();
        findings.add(new Finding(
                kind + ":" + address, kind, severity, "Redis at " + address, null, null, null, problem, fix));
    }
}
