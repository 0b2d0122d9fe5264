package dev.windlass.spring;

import dev.windlass.error.InvalidInputException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The starter's properties. Durations are text that Windlass reads, since Spring would take a bare number as milliseconds.
 *
 * @param redis Redis's URL: redis://, rediss:// or redis-sentinel://. By default, the application's own Redis connection
 *     settings if it has Spring Data Redis, and otherwise redis://127.0.0.1:6379.
 * @param redisParameters Parameters to add to Redis's URL, such as waitForReplicas=false.
 * @param namespace The prefix of every key, so that several systems can share one Redis.
 * @param minReplicas How many replicas must have a job before it counts as accepted.
 * @param timeout How long a call to Redis keeps trying.
 * @param owner The name under which this application declares its queues and schedules.
 * @param encryptionKeys The keys that encrypt stored values, as id:BASE64,... The first encrypts, and all decrypt.
 * @param useApplicationJackson Whether payloads use the modules, mix-ins and naming of the application's JsonMapper.
 * @param queues Concurrency and settings of the queues that this application handles, by queue name and then by
 *     setting, such as max-attempts.
 */
@ConfigurationProperties(prefix = "windlass", ignoreUnknownFields = false)
public record WindlassProperties(
        @Nullable String redis,
        @Nullable String redisParameters,
        @DefaultValue("windlass") String namespace,
        @DefaultValue("0") int minReplicas,
        @DefaultValue("5s") String timeout,
        @Nullable String owner,
        @Nullable String encryptionKeys,
        @DefaultValue("false") boolean useApplicationJackson,
        @DefaultValue Working worker,
        @DefaultValue Scheduling scheduler,
        @DefaultValue Jdbc jdbc,
        @DefaultValue Dashboard dashboard,
        @DefaultValue Map<String, Map<String, String>> queues) {

    /**
     * The worker.
     *
     * @param enabled Whether this instance runs jobs.
     * @param lease How long a silent worker keeps its jobs.
     * @param shutdownGrace How long running jobs get to finish when the application stops.
     * @param maxConcurrency How many handlers run at once over all queues.
     * @param startAfterRunners Whether the worker starts only after every ApplicationRunner and CommandLineRunner has returned.
     */
    public record Working(
            @DefaultValue("true") boolean enabled,
            @DefaultValue("15s") String lease,
            @DefaultValue("25s") String shutdownGrace,
            @Nullable Integer maxConcurrency,
            @DefaultValue("true") boolean startAfterRunners) {}

    /**
     * The scheduler.
     *
     * @param enabled Whether this instance takes its turn at firing schedules.
     */
    public record Scheduling(@DefaultValue("true") boolean enabled) {}

    /**
     * The outbox, the inbox and the run log.
     *
     * @param enabled Whether to provide TransactionalOutbox and TransactionalInbox on the application's database.
     * @param createTables Whether to create their tables at start-up if they are missing.
     * @param inboxRetention How long the inbox keeps the key of a job that has ended.
     * @param runLog Whether this instance writes the run log of the queues that have the setting run-log.
     */
    public record Jdbc(
            @DefaultValue("false") boolean enabled,
            @DefaultValue("true") boolean createTables,
            @DefaultValue("7d") String inboxRetention,
            @DefaultValue("false") boolean runLog) {
        public Jdbc {
            if (runLog && !enabled) {
                throw new InvalidInputException("windlass.jdbc.run-log", "needs windlass.jdbc.enabled=true");
            }
        }
    }

    /**
     * The dashboard and the HTTP API.
     *
     * @param enabled Whether this instance serves the dashboard. It needs the dependency windlass-api.
     * @param host The address to listen on. Any but a loopback address needs tokens.
     * @param port The port to listen on.
     * @param basePath The prefix of every route, such as /jobs.
     * @param tokens The access tokens, as role:secret,... By default, the variable WINDLASS_TOKENS.
     */
    public record Dashboard(
            @DefaultValue("false") boolean enabled,
            @DefaultValue("127.0.0.1") String host,
            @DefaultValue("8090") int port,
            @DefaultValue("") String basePath,
            @Nullable String tokens) {
        /** Leaves out the tokens. */
        @Override
        public String toString() {
            return "Dashboard[" + host + ":" + port + basePath + "]";
        }
    }

    /** Leaves out the URL, which may hold a password. */
    @Override
    public String toString() {
        return "WindlassProperties[" + namespace + "]";
    }
}
