package dev.windlass.cli.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.cli.Cli;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.job.Origin;
import dev.windlass.json.JsonText;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The formats that {@code enqueue --file} reads besides JSON Lines: a JSON array, and the output of {@code dlq export}. */
class EnqueueFileFormatsTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Cli cli = Cli.on(namespace);
    private final Windlass windlass = namespace.connect();

    @ParameterizedTest
    @ValueSource(strings = {"[%s]", "\uFEFF[%s]\r\n", "\r\n\r\n[\r\n  %s\r\n]\r\n\r\n"})
    void enqueuesEachElementOfAnArrayByteForByte(String template) {
        List<String> samples = List.of("1.50", "-7", "\"é\\n]\"", "null", "true", "[[1], 2]", "{ \"a\":\n\"😀\" }");
        Random random = new Random(1);
        List<String> elements = Stream.generate(() -> samples.get(random.nextInt(samples.size())))
                .limit(3000)
                .toList();

        cli.stdin(template.formatted(String.join(template.length() > 4 ? " ,\r\n" : ",", elements)))
                .ok("enqueue", "mail", "-");

        assertThat(listPayloads("mail")).isEqualTo(elements);
    }

    @Test
    void readsArrayElementsAsJobsWithFull() {
        cli.stdin("[{\"payload\": 1, \"priority\": 3}]").ok("enqueue", "mail", "-", "--full");

        assertThat(listJobs("mail")).extracting(JobInfo::priority).containsExactly(3);
    }

    @Test
    void readsSeveralLinesOfArraysAsPayloads() {
        cli.stdin("[1, 2]\n[3]\n").ok("enqueue", "mail", "-");

        assertThat(listPayloads("mail")).containsExactly("[1, 2]", "[3]");
    }

    @Test
    void rejectsAnInvalidArrayWithItsPosition() {
        assertThat(cli.stdin("[\n1,\n2,\n]").exits(2, "enqueue", "mail", "-").err())
                .contains("line 4: not a valid JSON array");
        assertThat(cli.stdin("[1, 2").exits(2, "enqueue", "mail", "-").err()).contains("not a valid JSON array");
        assertThat(cli.stdin("[1, \"" + "x".repeat(2 << 20) + "\"]")
                        .exits(2, "enqueue", "mail", "-")
                        .err())
                .contains("element 2", "1 MiB");
        assertThat(windlass.queues().names()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--json", "--full"})
    void importsAnExportAsItsJobs(String flag) {
        Origin origin = Origin.NONE
                .event("user.created")
                .attributes(Map.of("subject", "user/7"))
                .tick("nightly", OffsetDateTime.parse("2027-01-08T03:00+01:00"));
        windlass.enqueue(
                NewJob.of("mail", JsonText.parse("{\n\t\"n\": 1.50}")),
                o -> o.idempotencyKey("k")
                        .uniqueKey("u")
                        .group("acme")
                        .priority(5)
                        .origin(origin));
        killJobs("mail");

        cli.stdin(cli.ok("dlq", "export").out()).ok("enqueue", "restored", "-", flag);

        assertThat(listJobs("restored").getFirst())
                .usingRecursiveComparison()
                .comparingOnlyFields(
                        "payload",
                        "idempotencyKey",
                        "uniqueKey",
                        "group",
                        "priority",
                        "eventType",
                        "attributes",
                        "schedule",
                        "scheduledFor")
                .isEqualTo(listJobs("mail").getFirst());
    }

    @Test
    void importsAnExportedJobOnceUnderItsFormerId() {
        String id = windlass.enqueue(NewJob.of("mail", 1)).id();
        killJobs("mail");
        String export = cli.ok("dlq", "export").out();

        cli.stdin(export).ok("enqueue", "restored", "-");
        cli.stdin(export).ok("enqueue", "restored", "-");

        assertThat(listJobs("restored")).extracting(JobInfo::idempotencyKey).containsExactly(id);
    }

    @Test
    void rejectsAnExportOfSeveralQueues() {
        for (String queue : List.of("mail", "crm")) {
            windlass.enqueue(NewJob.of(queue, 1));
            killJobs(queue);
        }

        assertThat(cli.stdin(cli.ok("dlq", "export").out())
                        .exits(2, "enqueue", "mail", "-")
                        .err())
                .contains("line 2", "\"mail\"", "\"crm\"", "Nothing was enqueued");
    }

    @Test
    void keepsAPayloadThatResemblesAnExportedJob() {
        String payload = "{\"id\": 1, \"payload\": 2, \"finishedAt\": null}";

        cli.stdin(payload).ok("enqueue", "mail", "-");

        assertThat(listPayloads("mail")).containsExactly(payload);
    }

    private void killJobs(String queue) {
        HandWorker worker = new HandWorker(windlass, queue);
        worker.giveUp(worker.claim(1), "declined");
    }

    private List<JobInfo> listJobs(String queue) {
        return windlass.jobs().stream(JobFilter.ANY.queue(queue)).toList();
    }

    private List<String> listPayloads(String queue) {
        return windlass.jobs().stream(JobFilter.ANY.queue(queue).state(JobState.WAITING))
                .map(job -> job.payload().text())
                .toList();
    }
}
