package dev.windlass.spring;

import dev.windlass.Windlass;
import dev.windlass.internal.json.Durations;
import dev.windlass.jdbc.Inbox;
import dev.windlass.jdbc.InboxCleaner;
import dev.windlass.jdbc.Outbox;
import dev.windlass.jdbc.Relay;
import dev.windlass.jdbc.RunLog;
import dev.windlass.jdbc.RunLogWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import javax.sql.DataSource;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.transaction.PlatformTransactionManager;

/** The outbox, the inbox and the run log, on the application's own database. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "org.springframework.jdbc.core.JdbcTemplate")
@ConditionalOnProperty(name = "windlass.jdbc.enabled", havingValue = "true")
class JdbcConfiguration {
    /** Waits until all beans exist, since Flyway refuses a schema that has tables before its first migration. */
    @Bean
    @ConditionalOnProperty(name = "windlass.jdbc.create-tables", havingValue = "true", matchIfMissing = true)
    SmartInitializingSingleton windlassTables(DataSource database, WindlassProperties properties) {
        return () -> {
            try {
                Outbox.createTable(database);
                Inbox.createTable(database);
                if (properties.jdbc().runLog()) {
                    RunLog.createTable(database);
                }
            } catch (SQLException e) {
                throw new IllegalStateException(
                        "windlass.jdbc: the tables, which need PostgreSQL, MySQL or MariaDB,"
                                + " could not be created: " + e.getMessage(),
                        e);
            }
        };
    }

    @Bean
    Role<Relay> windlassRelay(Windlass windlass, DataSource database) {
        return new Role<>(Role.EARLY, () -> Optional.of(Outbox.of(windlass).startRelay(database)), Relay::health);
    }

    @Bean
    Role<InboxCleaner> windlassInboxCleaner(Windlass windlass, DataSource database, WindlassProperties properties) {
        Duration retention = Durations.parse(
                "windlass.jdbc.inbox-retention", properties.jdbc().inboxRetention());
        return new Role<>(
                Role.EARLY,
                () -> Optional.of(Inbox.of(windlass).startCleaner(database, retention)),
                InboxCleaner::health);
    }

    @Bean
    @ConditionalOnProperty(name = "windlass.jdbc.run-log", havingValue = "true")
    Role<RunLogWriter> windlassRunLogWriter(Windlass windlass, DataSource database) {
        return new Role<>(
                Role.EARLY, () -> Optional.of(RunLog.of(windlass).startWriter(database)), RunLogWriter::health);
    }

    @Bean
    TransactionalOutbox windlassOutbox(Windlass windlass, DataSource database, Role<Relay> relay) {
        return new TransactionalOutbox(
                Outbox.of(windlass),
                new CurrentTransaction(database),
                () -> relay.running().ifPresent(Relay::nudge));
    }

    @Bean
    TransactionalInbox windlassInbox(Windlass windlass, DataSource database, PlatformTransactionManager transactions) {
        return new TransactionalInbox(Inbox.of(windlass), new CurrentTransaction(database), transactions);
    }
}
