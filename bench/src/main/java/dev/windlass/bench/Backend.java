package dev.windlass.bench;

import static dev.windlass.fixtures.LocalPostgres.PASSWORD;
import static dev.windlass.fixtures.LocalPostgres.USER;

import dev.windlass.fixtures.LocalPostgres;
import dev.windlass.localredis.LocalRedis;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** The servers that one contestant has to itself. */
sealed interface Backend extends AutoCloseable {
    /** How safe an accepted job is. {@code REPLICA} is supported for Redis only. */
    enum Durability {
        NONE,
        FSYNC,
        REPLICA
    }

    static Backend start(Library library, Durability durability) {
        return library.usesPostgres() ? Postgres.start(durability) : Redis.start(durability);
    }

    String url();

    /** Deletes all jobs. */
    void clear();

    /** Updates the query planner's statistics, as autovacuum would in time. Without them, claims use a slow plan. */
    default void analyzeTables() {}

    /** The sum of a field of {@code INFO} over the Redis primaries, or NaN for another kind of server. */
    double readRedisStatistic(String field);

    /** May be called more than once. */
    @Override
    void close();

    record Redis(String url, List<LocalRedis> primaries, List<LocalRedis> replicas) implements Backend {
        Redis(String url, List<LocalRedis> primaries) {
            this(url, primaries, List.of());
        }

        static Redis start(Durability durability) {
            LocalRedis primary =
                    (durability == Durability.FSYNC ? LocalRedis.builder().durable() : LocalRedis.builder()).start();
            return new Redis(
                    primary.url(),
                    List.of(primary),
                    durability == Durability.REPLICA ? List.of(startReplica(primary)) : List.of());
        }

        private static LocalRedis startReplica(LocalRedis primary) {
            LocalRedis replica = LocalRedis.builder()
                    .option("replicaof", "127.0.0.1", String.valueOf(primary.port()))
                    .start();
            if (!primary.command("WAIT", "1", "20000").equals("1")) {
                throw new IllegalStateException("the replica " + replica + " did not connect within 20 seconds");
            }
            return replica;
        }

        @Override
        public void clear() {
            primaries.forEach(server -> server.command("FLUSHALL"));
        }

        @Override
        public double readRedisStatistic(String field) {
            return primaries.stream()
                    .mapToDouble(server -> RedisStats.of(server, field))
                    .sum();
        }

        @Override
        public void close() {
            replicas.forEach(LocalRedis::close);
            primaries.forEach(LocalRedis::close);
        }
    }

    record Postgres(LocalPostgres server) implements Backend {
        private static final String TRUNCATE_JOB_TABLES = """
                do $$ declare name text; begin
                  foreach name in array array['graphile_worker._private_jobs', 'jobrunr_jobs', 'dbos.workflow_status'] loop
                    if to_regclass(name) is not null then execute 'truncate ' || name || ' cascade'; end if;
                  end loop;
                end $$""";

        static Postgres start(Durability durability) {
            String sync = durability == Durability.NONE ? "off" : "on";
            return new Postgres(LocalPostgres.start(
                    "fsync=" + sync,
                    "synchronous_commit=" + sync,
                    "full_page_writes=" + sync,
                    "shared_buffers=1GB",
                    "max_wal_size=4GB",
                    "jit=off"));
        }

        /** Node's driver accepts this URL, and so does JDBC after the prefix {@code jdbc:}. */
        @Override
        public String url() {
            return "postgresql://127.0.0.1:%d/postgres?user=%s&password=%s".formatted(server.port(), USER, PASSWORD);
        }

        @Override
        public void clear() {
            executeSql(TRUNCATE_JOB_TABLES);
        }

        @Override
        public void analyzeTables() {
            executeSql("analyze");
        }

        private void executeSql(String sql) {
            try (var connection = DriverManager.getConnection("jdbc:" + url());
                    var statement = connection.createStatement()) {
                statement.execute(sql);
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public double readRedisStatistic(String field) {
            return Double.NaN;
        }

        @Override
        public void close() {
            server.close();
        }
    }
}
