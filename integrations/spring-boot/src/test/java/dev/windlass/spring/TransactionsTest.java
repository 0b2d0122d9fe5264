package dev.windlass.spring;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.jdbc.RunLog;
import dev.windlass.jdbc.testing.TestPostgres;
import dev.windlass.job.AttemptInfo;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.job.Signal;
import dev.windlass.retry.Backoff;
import dev.windlass.spring.Applications.Receipt;
import dev.windlass.worker.handler.Attempt;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

class TransactionsTest {
    static class Ledger {
        private final JdbcTemplate jdbc;
        private final TransactionalInbox inbox;

        Ledger(JdbcTemplate jdbc, TransactionalInbox inbox) {
            this.jdbc = jdbc;
            this.inbox = inbox;
        }

        @Transactional
        @JobHandler
        public void book(Receipt receipt, Attempt attempt) {
            write(attempt);
            if (attempt.number() == 1) {
                throw attempt.fail("not yet", Duration.ZERO);
            }
        }

        /** Fails with a checked exception in its effect, then after its commit, and then succeeds. */
        @Transactional
        @JobHandler(queue = "charges")
        public void charge(Receipt receipt, Attempt attempt) throws Exception {
            inbox.once(attempt, () -> {
                write(attempt);
                if (attempt.number() == 1) {
                    throw new IOException("half done");
                }
            });
            if (attempt.number() == 2) {
                throw new IOException("committed, and failed");
            }
        }

        @Transactional
        @JobHandler(queue = "step-in-transaction")
        public void saveStepInTransaction(Receipt receipt, Attempt attempt) throws Exception {
            attempt.step("write", () -> write(attempt));
        }

        @JobHandler(queue = "transaction-in-step")
        public void openTransactionInStep(Receipt receipt, Attempt attempt) throws Exception {
            attempt.step("write", () -> inbox.once(attempt, () -> write(attempt)));
        }

        @JobHandler(queue = "approvals")
        public String awaitApproval(Receipt receipt, Attempt attempt) {
            return attempt.awaitSignal("approval", String.class) + attempt.awaitSignal("payment", String.class);
        }

        private void write(Attempt attempt) {
            jdbc.update("insert into ledger values (?)", attempt.number());
        }
    }

    private final TestPostgres postgres = new TestPostgres();
    private final ApplicationContextRunner application = Applications.with(Ledger.class)
            .withConfiguration(AutoConfigurations.of(
                    DataSourceAutoConfiguration.class,
                    JdbcTemplateAutoConfiguration.class,
                    DataSourceTransactionManagerAutoConfiguration.class,
                    TransactionAutoConfiguration.class))
            .withPropertyValues(
                    "windlass.jdbc.enabled=true",
                    "spring.datasource.url=" + postgres.url(),
                    "spring.datasource.username=" + TestPostgres.USER,
                    "spring.datasource.password=" + TestPostgres.PASSWORD);

    @BeforeEach
    void createTable() {
        postgres.execute("create table ledger (attempt int)");
    }

    @Test
    void theOutboxJoinsTheCallersTransactionAndAHandlerGetsItsOwn() {
        application.run(context -> {
            TransactionalOutbox outbox = context.getBean(TransactionalOutbox.class);
            TransactionTemplate transaction = context.getBean(TransactionTemplate.class);
            assertThatThrownBy(() -> outbox.enqueue(new Receipt(0))).hasMessageContaining("@Transactional");
            transaction.executeWithoutResult(status -> {
                outbox.enqueue(new Receipt(1));
                status.setRollbackOnly();
            });
            String id = transaction.execute(status -> outbox.enqueue(new Receipt(2)));

            Windlass windlass = context.getBean(Windlass.class);
            assertThat(Applications.ended(windlass, id).state()).isEqualTo(JobState.SUCCEEDED);
            assertThat(windlass.queues().get("receipts").totals().enqueued()).isEqualTo(1);
            assertThat(postgres.column("select attempt from ledger")).containsExactly("2");
        });
    }

    @Test
    void sendsASignalOnlyIfItsTransactionCommits() {
        application.run(context -> {
            Windlass windlass = context.getBean(Windlass.class);
            TransactionalOutbox outbox = context.getBean(TransactionalOutbox.class);
            TransactionTemplate transaction = context.getBean(TransactionTemplate.class);
            String id = windlass.enqueue(NewJob.of("approvals", new Receipt(1)), o -> o.uniqueKey("order-1"))
                    .id();

            transaction.executeWithoutResult(status -> {
                outbox.signal(id, Signal.of("approval", "rolled back"));
                status.setRollbackOnly();
            });
            transaction.executeWithoutResult(_ -> {
                outbox.signal(id, Signal.of("approval", "a"));
                outbox.signalByUniqueKey("approvals", "order-1", Signal.of("payment", "b"));
            });

            assertThat(Applications.ended(windlass, id).result()).hasToString("\"ab\"");
        });
    }

    @Test
    void writesAnEncryptedRunLog() {
        application
                .withPropertyValues(
                        "windlass.encryption-keys=k1:"
                                + Base64.getEncoder()
                                        .encodeToString(
                                                "0123456789abcdef".repeat(2).getBytes(US_ASCII)),
                        "windlass.jdbc.run-log=true",
                        "windlass.queues.transaction-in-step.run-log=true")
                .run(context -> {
                    Windlass windlass = context.getBean(Windlass.class);
                    windlass.enqueue(NewJob.of("transaction-in-step", new Receipt(7)));

                    String payload = await().atMost(Duration.ofMinutes(1))
                            .until(
                                    () -> postgres.column("select payload from windlass_run_log"),
                                    rows -> !rows.isEmpty())
                            .getFirst();
                    assertThat(payload).doesNotContain("order");
                    assertThat(RunLog.of(windlass).decrypt(payload)).isEqualTo("{\"order\":7}");
                });
    }

    @Test
    void allowsAStepOnlyOutsideATransaction() {
        application.run(context -> {
            Windlass windlass = context.getBean(Windlass.class);
            String inside = windlass.enqueue(NewJob.of("step-in-transaction", new Receipt(1)))
                    .id();
            String outside = windlass.enqueue(NewJob.of("transaction-in-step", new Receipt(1)))
                    .id();

            assertThat(Applications.ended(windlass, inside).error())
                    .startsWith("attempt.step() was called inside a database transaction");
            assertThat(Applications.ended(windlass, outside).state()).isEqualTo(JobState.SUCCEEDED);
            assertThat(postgres.column("select attempt from ledger")).containsExactly("1");
        });
    }

    @Test
    void theInboxAppliesAnEffectOnceEvenWhenACheckedExceptionWouldCommit() {
        application.run(context -> {
            Windlass windlass = context.getBean(Windlass.class);
            String id = windlass.enqueue(NewJob.of("charges", new Receipt(1)), o -> o.backoff(Backoff.of(ofMillis(1))))
                    .id();
            assertThat(Applications.ended(windlass, id).attempts())
                    .extracting(AttemptInfo::error)
                    .containsExactly(
                            "java.io.IOException: half done", "java.io.IOException: committed, and failed", null);
            assertThat(postgres.column("select attempt from ledger")).containsExactly("2");
        });
    }
}
