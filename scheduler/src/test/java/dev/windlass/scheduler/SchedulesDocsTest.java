package dev.windlass.scheduler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.cron.Cron;
import dev.windlass.job.Job;
import dev.windlass.job.JobQueue;
import dev.windlass.schedule.Overlap;
import dev.windlass.schedule.Schedule;
import dev.windlass.schedule.ScheduleInfo;
import dev.windlass.testing.Namespace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The examples of docs/schedules.md. */
class SchedulesDocsTest {
    @JobQueue("build-report")
    record BuildReport(String kind) implements Job {}

    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Windlass windlass = namespace.connectOnClock();

    private static List<String> examples(String language) throws IOException {
        return Pattern.compile("```" + language + "\\R(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("../docs/schedules.md")))
                .results()
                .map(example -> example.group(1))
                .toList();
    }

    @Test
    void theJavaExamplesAreTheCodeThatRunsHere() throws IOException {
        ZoneId berlin = ZoneId.of("Europe/Berlin");
        windlass.schedule("nightly", Cron.of("0 3 * * *", berlin), new BuildReport("sales"));
        windlass.schedule(
                Schedule.every("stock", ofMinutes(5), new BuildReport("stock")).overlap(Overlap.WAIT));

        namespace.clock().advance(ofMinutes(5));
        Optional<Instant> nextDue = Scheduler.on(windlass).runOnce();
        assertThat(nextDue).contains(namespace.clock().instant().plus(ofMinutes(5)));

        ScheduleInfo current = windlass.schedules().get("stock");
        windlass.schedules().set(Schedule.every("stock", ofMinutes(1), new BuildReport("stock")), current.version());
        windlass.schedules().trigger("stock", "incident-4711");
        assertThat(windlass.schedules().get("stock").every()).isEqualTo(ofMinutes(1));

        Scheduler scheduler = Scheduler.on(windlass).start();
        scheduler.close();

        String source = Files.readString(Path.of("src/test/java/dev/windlass/scheduler/SchedulesDocsTest.java"));
        assertThat(examples("java").stream().flatMap(String::lines).filter(line -> !line.startsWith("import ")))
                .isNotEmpty()
                .allSatisfy(line -> assertThat(source.replaceAll("\\s", "")).contains(line.replaceAll("//.*|\\s", "")));
    }

    @Test
    void theJsonExampleIsASchedule() throws IOException {
        assertThat(examples("json"))
                .singleElement()
                .satisfies(json -> assertThat(windlass.schedules()
                                .set(Schedule.read("nightly", json.getBytes(UTF_8)))
                                .nextRunAt())
                        .isEqualTo("2030-01-01T02:00:00Z"));
    }
}
