package dev.windlass.flow;

import static dev.windlass.flow.Flow.after;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.TooLargeException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.job.Job;
import dev.windlass.job.JobName;
import dev.windlass.job.JobQueue;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.json.ResultsField;
import dev.windlass.schedule.Schedule;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlowTest {
    @JobQueue("invoice")
    record Invoice(int customerId) implements Job {}

    @JobQueue("payment")
    sealed interface Payment extends Job {}

    @JobName("refund")
    record Refund(int cents) implements Payment {}

    private static JsonText encode(Flow flow) {
        return new PayloadCodec(List.of()).encode("payload", flow);
    }

    private static Flow readNodes(String nodes) {
        return Flow.read(("{\"nodes\": " + nodes + "}").getBytes(UTF_8));
    }

    @Test
    void writesEachKindOfNodeWithTheClientsCodec() {
        Flow flow = Flow.of("month-end")
                .add("first", new Invoice(1).with(o -> o.priority(3)), after().compensate(new Refund(5), "inputs"))
                .addAll("some", List.of(new Invoice(2)), after("first").resultsField("inputs"))
                .addAll("none", List.of())
                .addOpenBatch("more", "invoice")
                .addSignal("approval", ofDays(3), after("some", "more").runOn(RunOn.COMPLETION));

        assertThat(Json.tree(encode(flow).bytes())).isEqualTo(Json.tree("""
                {"name": "month-end", "nodes": {
                  "first": {"queue": "invoice", "payload": {"customerId": 1}, "priority": 3, "compensate":
                    {"queue": "payment", "payload": {"@type": "refund", "cents": 5}, "resultsField": "inputs"}},
                  "some": {"queue": "invoice", "jobs": [{"payload": {"customerId": 2}}], "after": ["first"],
                    "resultsField": "inputs"},
                  "none": {"jobs": []},
                  "more": {"queue": "invoice", "open": true, "jobs": []},
                  "approval": {"signal": "approval", "timeout": "3d", "after": ["some", "more"], "runOn": "completion"}}}
                """));
        assertThat(encode(Flow.read(encode(flow).bytes()))).isEqualTo(encode(flow));
        assertThat(flow.queues()).containsExactly("invoice", "payment");
    }

    @Test
    void keepsPayloadsByteForByte() {
        String payload = "{\"b\": 1.10, \"a\": 12345678901234567890123, \"c\": \"\\u00e9 \uD83D\uDE00\"}";

        assertThat(encode(readNodes("{\"a\": {\"payload\": " + payload + ", \"queue\": \"q\"}}"))
                        .text())
                .contains(payload);
    }

    @Test
    void sortsNodesAfterTheirDependencies() {
        Flow flow = readNodes("""
                {"c": {"queue": "q", "after": ["b"]}, "b": {"queue": "q", "after": "a"}, "a": {"queue": "q"}}""");

        assertThat(flow.nodes().keySet()).containsExactly("a", "b", "c");
    }

    @Test
    void appliesTheOptionsOfABatchToJobsThatDoNotSetThem() {
        var batch = (FlowNode.Batch) readNodes("""
                {"a": {"queue": "q", "priority": 1, "delay": "5m",
                  "jobs": [{}, {"priority": 0, "runAt": "2030-01-01T00:00:00Z"}]}}""").nodes().get("a");

        List<NewJob> jobs = batch.applyDefaults(batch.jobs());

        assertThat(jobs).extracting(job -> job.options().priority()).containsExactly(1, 0);
        assertThat(jobs).extracting(job -> job.options().delay()).containsExactly(ofMinutes(5), null);
    }

    @Test
    void readsTheOptionsOfTheFlowsOwnJob() {
        NewJob job = Flow.readJob("{\"uniqueKey\": \"k\", \"nodes\": {\"a\": {\"queue\": \"q\"}}}".getBytes(UTF_8));

        assertThat(job.queue()).isEqualTo(Flow.QUEUE);
        assertThat(job.options().uniqueKey()).isEqualTo("k");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {}                                                             | nodes: expected at least one node
            []                                                             | nodes: expected an object, got a list
            {"a b": {"queue": "q"}}                                        | nodes: expected 1 to 100 letters
            {"a": {"queue": "q"}, "a": {"queue": "q"}}                     | nodes.a: is given twice
            {"a": {"queue": "q", "after": ["a"]}}                          | nodes.a.after: forms a cycle: a after a;
            {"a": {"queue": "q", "after": "b"}, "b": {"signal": "s", "after": "a"}} | nodes.a.after: forms a cycle: a after b after a;
            {"rates": {"queue": "q"}, "b": {"queue": "q", "after": "rate"}} | nodes.b.after: unknown node "rate"; did you mean "rates"?
            {"a": {"queue": "q"}, "b": {"queue": "q", "after": ["a", "a"]}} | nodes.b.after: lists "a" twice
            {"a": {"payload": 1}}                                          | nodes.a.queue: is required
            {"a": {"open": true}}                                          | nodes.a.queue: is required
            {"a": {"queue": "q", "aftr": []}}                              | nodes.a.aftr: unknown field; did you mean "after"?
            {"a": {"queue": "q", "runOn": "always"}}                       | nodes.a.runOn: "always" is not known
            {"a": {"queue": "q", "delay": 5}}                              | nodes.a.delay: expected a duration
            {"a": {"queue": "q", "onDuplicate": "replace"}}                | nodes.a.onDuplicate: needs a uniqueKey
            {"a": {"queue": "q", "signal": "s"}}                           | nodes.a: expected either a signal or a queue
            {"a": {"signal": "s", "priority": 1}}                          | nodes.a.priority: unknown field
            {"a": {"signal": "s"}, "b": {"signal": "s"}}                   | nodes.b.signal: "s" is also the signal of another node
            {"a": {"signal": "s", "compensate": {"queue": "q"}}}           | nodes.a.compensate: undoes a job
            {"a": {"queue": "q", "compensate": {}}}                        | nodes.a.compensate.queue: is required
            {"a": {"queue": "q", "jobs": [], "payload": 1}}                | nodes.a.payload: is not allowed on a batch
            {"a": {"queue": "q", "jobs": [{}, 7]}}                         | nodes.a.jobs[1]: expected an object, got 7
            {"a": {"queue": "q", "jobs": [], "uniqueKey": "k"}}            | nodes.a.uniqueKey: would be shared by all jobs
            {"a": {"queue": "q", "open": true, "resultsField": "r"}}       | nodes.a.resultsField: is not supported on an open batch
            {"a": {"queue": "q", "payload": 1, "resultsField": "r"}}       | nodes.a.payload: expected an object, got 1
            {"a": {"queue": "windlass.flows", "payload": {"nodes": {}}}}   | nodes.a.payload.nodes: expected at least one node
            """)
    void rejectsAnInvalidFlowWithThePathOfTheError(String nodes, String expectedMessage) {
        assertThatThrownBy(() -> encode(readNodes(nodes)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith(expectedMessage);
    }

    @Test
    void rejectsADuplicateNameAsItIsAdded() {
        assertThatThrownBy(() -> Flow.of("f").add("a", new Invoice(1)).addSignal("a", null))
                .hasMessageStartingWith("nodes.a: is given twice");
    }

    @Test
    void rejectsABatchOfSeveralQueues() {
        assertThatThrownBy(() -> Flow.of("f").addAll("a", List.of(new Invoice(1), new Refund(1))))
                .hasMessageStartingWith("nodes.a.jobs[1]: expected a job of the batch's queue \"invoice\"");
    }

    @Test
    void acceptsAChainOfExactlyTheMaximumLength() {
        assertThat(readNodes(createReversedChain(Flow.MAX_NODES)).nodes()).hasSize(Flow.MAX_NODES);
        assertThatThrownBy(() -> readNodes(createReversedChain(Flow.MAX_NODES + 1)))
                .isInstanceOf(TooLargeException.class)
                .hasMessageContaining("at most 250 nodes");
    }

    private static String createReversedChain(int nodeCount) {
        return IntStream.range(1, nodeCount)
                .mapToObj(index -> "\"n%d\": {\"queue\": \"q\", \"after\": \"n%d\"}".formatted(index, index + 1))
                .collect(Collectors.joining(",", "{", ", \"n%d\": {\"queue\": \"q\"}}".formatted(nodeCount)));
    }

    @Test
    void rejectsAFlowOverThePayloadLimit() {
        Flow flow = Flow.of("f").addAll("a", Collections.nCopies(50_000, new Invoice(1)));

        assertThatThrownBy(() -> encode(flow))
                .isInstanceOf(TooLargeException.class)
                .hasMessageContaining("make a large batch open");
    }

    @Test
    void replacesOnlyTheResultsFieldOfAPayload() {
        JsonText payload = JsonText.parse("{\"inputs\": null, \"price\": 1.10}");

        assertThat(ResultsField.inject(payload, "inputs", Map.of("rates", JsonText.parse("[2.50]"))))
                .hasToString("{\"inputs\":{\"rates\":[2.50]},\"price\":1.10}");
    }

    @Test
    void namesAScheduledFlowAfterItsSchedule() {
        String json = "{\"every\": \"1h\", \"flow\": {\"nodes\": {\"a\": {\"queue\": \"q\"}}}}";

        Schedule schedule = Schedule.read("hourly", json.getBytes(UTF_8));

        assertThat(schedule.queue()).isEqualTo(Flow.QUEUE);
        assertThat(schedule.payload())
                .hasToString("{\"name\":\"hourly\",\"nodes\":{\"a\":{\"queue\":\"q\",\"payload\":{}}}}");
        assertThat(Schedule.fromJson("hourly", Json.tree(json))).isEqualTo(schedule);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "flow": {"nodes": {"a": {}}}                  | flow.nodes.a.queue: is required
            "flow": {}, "queue": "q"                      | flow: replaces queue and payload
            "queue": "windlass.flows", "payload": {}      | payload.nodes: is required
            """)
    void rejectsAScheduleWithAnInvalidFlow(String fields, String expectedMessage) {
        assertThatThrownBy(() -> Schedule.read("s", ("{\"every\": \"1h\", " + fields + "}").getBytes(UTF_8)))
                .hasMessageStartingWith(expectedMessage);
    }
}
