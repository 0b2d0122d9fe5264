package dev.windlass.cli.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.cli.Cli;
import dev.windlass.testing.Namespace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class SchedulesTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Cli cli = Cli.on(namespace);

    @Test
    void cronExplainsAnExpressionWithoutRedis() {
        assertThat(Cli.BARE
                        .ok(
                                "cron",
                                "30 2 * * *",
                                "--zone",
                                "Europe/Berlin",
                                "--after",
                                "2025-03-29T12:00:00Z",
                                "--count",
                                "2",
                                "--json")
                        .out())
                .isEqualTo("{\"description\":\"At 02:30, every day\","
                        + "\"next\":[\"2025-03-30T03:00:00+02:00\",\"2025-03-31T02:30:00+02:00\"]}\n");
        assertThat(Cli.BARE.exits(2, "cron", "0 24 * * *").err()).contains("hour", "\"24\"");
    }

    @Test
    void showAnswersWhatOneAsksBeforeGoingLive() {
        cli.ok("schedules", "set", "nightly", "--queue", "backup", "--cron", "30 2 * * *", "--zone", "Europe/Berlin");
        String run = cli.ok("schedules", "trigger", "nightly").out().strip();
        Cli.Result shown = cli.ok("schedules", "show", "nightly");
        assertThat(shown.out().replaceAll("\\s+", " "))
                .contains("At 02:30, every day (Europe/Berlin)", "Clock changes", "If a run is slow A tick is skipped")
                .contains(
                        "If a run fails It gets 10 attempts",
                        "If one is missed After downtime",
                        "Last success never",
                        run);
        assertThat(shown.err()).contains("no scheduler is alive");
    }

    @Test
    void backfillCanBePreviewedAndRepeated() {
        cli.ok("schedules", "set", "nightly", "--queue", "backup", "--cron", "@daily");
        String backfill = "schedules backfill nightly --from 2020-01-01T00:00:00Z --to 2020-01-03T00:00:00Z ";

        assertThat(cli.ok((backfill + "--dry-run").split(" ")).out()).contains("Would enqueue 3 runs", "(UTC)");
        assertThat(cli.ok((backfill + "--idempotency-key k").split(" ")).out()).contains("Enqueued 3 runs");
        assertThat(cli.ok((backfill + "--idempotency-key k").split(" ")).out()).contains("Enqueued 0 runs");
    }

    @Test
    void setKeepsTheFieldsThatItDoesNotName() {
        cli.ok(
                "schedules",
                "set",
                "poll",
                "--queue",
                "sync",
                "--every",
                "5m",
                "--payload",
                "[1.10, 2]",
                "--overlap",
                "wait",
                "--start-within",
                "1m");
        Cli.Result changed =
                cli.ok("schedules", "set", "poll", "--cron", "@hourly", "--start-within", "none", "--json");
        assertThat(changed.out())
                .contains("\"payload\":[1.10, 2]", "\"overlap\":\"wait\"", "\"cron\":\"@hourly\"")
                .doesNotContain("\"every\"", "\"startWithin\"");
        cli.exits(2, "schedules", "set", "poll", "--every", "1m", "--after", "1m");
    }

    @Test
    void aScheduleIsPausedBackfilledAndDeleted() {
        cli.ok("schedules", "set", "daily", "--queue", "report", "--cron", "@daily");
        cli.ok("schedules", "pause", "daily");
        assertThat(cli.ok("schedules", "list").out()).contains("paused");
        cli.ok("schedules", "resume", "daily");
        cli.ok("schedules", "backfill", "daily", "--from", "2025-03-01T00:00:00Z", "--to", "2025-03-03T00:00:00Z");
        JsonNode runs = cli.ok("schedules", "runs", "daily", "--json").json();
        assertThat(runs.findValuesAsString("kind")).containsExactly("backfill", "backfill", "backfill");
        cli.ok("schedules", "delete", "daily");
        cli.exits(1, "schedules", "show", "daily");
    }
}
