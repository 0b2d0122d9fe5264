package dev.windlass.cli.admin;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.cli.Cli;
import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.internal.store.namespace.WorkerRegistry;
import dev.windlass.queue.QueueSettings;
import dev.windlass.queue.WorkerInfo;
import dev.windlass.spi.JobReader;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class JobsAndQueuesTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Cli cli = Cli.on(namespace);
    private final Windlass windlass = namespace.connect();

    @Test
    void aUniqueKeyNamesAJobUnlessSeveralQueuesHaveIt() {
        String id = cli.ok("enqueue", "mail", "--unique-key", "u", "--delay", "1h")
                .out()
                .strip();
        assertThat(cli.ok("jobs", "show", "--unique-key", "u").out()).contains(id, "scheduled");
        assertThat(cli.ok("jobs", "run-now", "--unique-key", "u", "--json")
                        .json()
                        .get("state")
                        .asString())
                .isEqualTo("waiting");
        cli.ok("enqueue", "crm", "--unique-key", "u");
        assertThat(cli.exits(2, "jobs", "cancel", "--unique-key", "u").err()).contains("add --queue");
        assertThat(cli.ok("jobs", "cancel", "--unique-key", "u", "--queue", "mail")
                        .out())
                .isEqualTo("Cancelled " + id + ".\n");
        cli.exits(1, "jobs", "show", "--unique-key", "u", "--queue", "mail");
    }

    @Test
    void aChangeByFilterTakesOnlyItsState() {
        cli.stdin("1\n2\n3").ok("enqueue", "mail", "-");
        HandWorker worker = new HandWorker(windlass, "mail");
        worker.succeed(worker.claim(1));
        worker.claim(1);
        cli.ok("jobs", "cancel", "--state", "waiting", "--yes");
        assertThat(states()).containsExactlyInAnyOrder("succeeded", "running", "cancelled");

        assertThat(cli.ok("jobs", "delete", "--state", "succeeded", "--dry-run").out())
                .contains("delete 1 job");
        assertThat(cli.ok("jobs", "delete", "--all", "--yes").out()).isEqualTo("Deleted 2 jobs. Skipped 1.\n");
        assertThat(states()).containsExactly("running");
    }

    @Test
    void onlyTheNamedSettingsChange() {
        cli.ok(
                "queues",
                "set",
                "mail",
                "--max-attempts",
                "3",
                "--rate-limit",
                "5/1s",
                "--timeout",
                "1m",
                "--group-ordered");
        String shown = cli.ok("queues", "set", "mail", "--rate-limit", "none", "--timeout", "default")
                .out();
        assertThat(shown.replaceAll(" +", " "))
                .contains("maxAttempts 3", "rateLimit none", "timeout 30m", "groupOrdered true");
        assertThat(cli.exits(2, "queues", "set", "mail", "--max-running", "0").err())
                .contains("--max-running: expected 1");
    }

    @Test
    void everySettingAndEveryJobOptionHasAFlag() {
        Function<String, String> flag =
                name -> "--" + name.replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
        assertThat(cli.ok("queues", "set", "--help").out())
                .contains(QueueSettings.NAMES.stream().map(flag).toList());
        assertThat(cli.ok("enqueue", "--help").out())
                .contains(JobReader.FIELDS.stream().skip(1).map(flag).toList());
    }

    @Test
    void aQueueIsPausedAndIsDeletedWithItsJobsOnlyByForce() {
        cli.ok("enqueue", "mail", "--delay", "1h");
        cli.ok("queues", "pause", "mail");
        assertThat(cli.ok("queues", "list").out()).isEqualTo("""
                QUEUE  STATE   WORKERS  SCHEDULED  WAITING  RUNNING  RETRYING  DEAD  OLDEST WAIT
                mail   paused        0          1        0        0         0     0            -
                """);
        assertThat(cli.ok("queues", "resume", "mail", "--json")
                        .json()
                        .get("paused")
                        .asBoolean())
                .isFalse();
        cli.exits(1, "queues", "delete", "mail");
        cli.exits(2, "queues", "delete", "mail", "--force");
        cli.typing("yes\n").ok("queues", "delete", "mail", "--force");
        assertThat(windlass.queues().names()).isEmpty();
    }

    @Test
    void theRecordOfChangesSaysWhenThereIsMore() {
        windlass.queues().update("mail", QueueSettings.NONE.maxAttempts(2));
        windlass.queues().pause("mail");
        String cursor = cli.ok("audit", "--limit", "1").err().strip().replaceFirst(".*--cursor ", "");
        assertThat(cli.ok("audit", "--cursor", cursor).toString())
                .contains("maxAttempts")
                .doesNotContain("pause", "more");
    }

    @Test
    void workersAreListedWithTheirLoad() {
        Instant now = Instant.now();
        var loads = List.of(new WorkerInfo.Load("mail", 10, 2));
        new WorkerRegistry(RedisClientRuntime.of(windlass.runtime()).redis())
                .recordHeartbeat(new WorkerInfo("w1", "host", 1, now, now, true, 2, 0, loads, List.of()), ofMinutes(1));
        assertThat(cli.ok("workers", "list").out()).contains("w1", "draining", "mail 2/10");
    }

    private List<String> states() {
        return cli.ok("jobs", "list", "--json").json().findValuesAsString("state");
    }
}
