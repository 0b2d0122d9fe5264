package dev.windlass.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.api.TestApi.Answer;
import dev.windlass.internal.json.Json;
import dev.windlass.job.JobInfo;
import dev.windlass.json.JsonText;
import dev.windlass.queue.QueueSettings;
import dev.windlass.testing.HandWorker;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EventTest {
    private final TestApi api = Servers.OPEN;
    private final String type = TestApi.fresh("user.created");
    private final String first = TestApi.fresh("a");
    private final String second = TestApi.fresh("b");

    @BeforeEach
    void subscribe() {
        api.send("PUT", "/v1/subscriptions/" + type, Json.text(Map.of("queues", List.of(first, second))))
                .is(200);
    }

    private Answer binary(String id, String body) {
        return api.post(
                "/v1/events", body, "ce-specversion", "1.0", "ce-type", type, "ce-source", "/shop", "ce-id", id);
    }

    private String structured(String rest) {
        return "{\"specversion\": \"1.0\", \"type\": \"" + type + "\", \"source\": \"/shop\", " + rest + "}";
    }

    private JobInfo firstJob(Answer answer) {
        return api.windlass.jobs().get(answer.is(202).at("/items/0/id"));
    }

    @Test
    void aResendCompletesAFanOutThatFailedPartWay() {
        api.windlass.queues().update(second, QueueSettings.NONE.maxWaiting(1));
        String blocker = api.enqueue(second, "0");
        Supplier<Answer> publish = () -> api.post("/v1/events/" + type, "[1,  2]", "Idempotency-Key", "k");

        Answer partial = publish.get().isProblem(429, "1 of 2 jobs were accepted");
        assertThat(partial.at("/accepted")).isEqualTo("1");
        api.windlass.jobs().cancel(blocker);
        Answer completed = publish.get();

        assertThat(completed.each("duplicate")).containsExactly("true", "false");
        assertThat(firstJob(completed).id()).isEqualTo(partial.at("/acceptedIds/0"));
        assertThat(firstJob(completed).payload().text()).isEqualTo("[1,  2]");
        assertThat(firstJob(completed).eventType()).isEqualTo(type);
        publish.get().is(200);
    }

    @Test
    void aCloudEventIsTheSameEventInEitherMode() {
        assertThat(firstJob(binary("%C3%A7+1", "{\"n\": 1.0}")).payload().text())
                .isEqualTo("{\"n\": 1.0}");

        api.post("/v1/events", structured("\"id\": \"ç+1\"")).is(200);
        Answer other = api.post(
                "/v1/events/" + type,
                structured("\"id\": \"2\", \"data\": [ 2 ], \"extra\": 1"),
                "Content-Type",
                "Application/CloudEvents+json; charset=utf-8");
        assertThat(firstJob(other).payload().text()).isEqualTo("[ 2 ]");
        assertThat(firstJob(api.post("/v1/events", structured("\"id\": \"3\", \"data_base64\": \"WzNd\"")))
                        .payload()
                        .text())
                .isEqualTo("[3]");
        assertThat(firstJob(binary("4", "")).payload()).isEqualTo(JsonText.NULL);
    }

    @Test
    void aBadEventMakesNoJob() {
        api.post("/v1/events", "{\"user\": 7}").isProblem(400, "specversion", "/v1/events/{type}");
        api.post("/v1/events", structured("\"data\": 1")).isProblem(400, "id", "is required");
        api.post("/v1/events", structured("\"id\": \"1\", \"data_base64\": \"!\""))
                .isProblem(400, "data_base64", "Base64");
        api.post("/v1/events/other", structured("\"id\": \"1\""), "Content-Type", "application/cloudevents+json")
                .isProblem(400, "type", "the path has another");
        binary("%C0%A0", "1").isProblem(400, "ce-id", "UTF-8");
        binary("1", "words").isProblem(400, "not valid JSON");
        api.post("/v1/events/unheard", "1").isProblem(404, "no queue subscribes");

        assertThat(api.windlass.queues().names()).doesNotContain(first, second);
    }

    @Test
    void aTypeMayHaveAnyVisibleCharacter() {
        String path = "/v1/subscriptions/" + type + "%2Fv1%3Aa+b;c&d%25%23%3F%7B.json";

        assertThat(api.send("PUT", path, "{\"queues\": [\"q\"]}").is(200).at("/type"))
                .isEqualTo(type + "/v1:a+b;c&d%#?{.json");
        api.post(path.replace("subscriptions", "events"), "1").is(202);
        api.send("DELETE", path, "").is(204);
        api.get(path).is(404);
    }

    private Answer postBatch(String... events) {
        return api.post(
                "/v1/events",
                "[" + String.join(",", events) + "]",
                "Content-Type",
                "application/cloudevents-batch+json");
    }

    @Test
    void theQueryGivesAnEventsJobsAGroupAndTags() {
        Answer published = api.post("/v1/events/" + type + "?group=acme&tags=customer-42,eu", "1")
                .is(202);

        assertThat(firstJob(published).group()).isEqualTo("acme");
        assertThat(firstJob(published).tags()).containsExactly("customer-42", "eu");
    }

    @Test
    void publishesABatchInOrder() {
        String[] events = {structured("\"id\": \"1\", \"data\": 1"), structured("\"id\": \"2\", \"data\": 2")};

        assertThat(postBatch(events).is(202).each("id"))
                .extracting(id -> api.windlass.jobs().get(id).payload().text())
                .containsExactly("1", "1", "2", "2");
        postBatch(events).is(200);
        assertThat(postBatch().is(200).each("id")).isEmpty();
    }

    @Test
    void publishesNothingFromAMalformedBatch() {
        postBatch(structured("\"id\": \"1\""), structured("\"data\": 1")).isProblem(400, "[1].id", "is required");

        assertThat(api.windlass.queues().names()).doesNotContain(first);
    }

    @Test
    void publishesTheRestOfABatchAfterAnEventWithNoSubscriber() {
        Answer partial = postBatch(structured("\"id\": \"1\"").replace(type, "unheard"), structured("\"id\": \"2\""));

        assertThat(partial.isProblem(404, "no queue subscribes").at("/accepted"))
                .isEqualTo("2");
    }

    @Test
    void rejectsAFormatOtherThanJsonWith415() {
        api.post("/v1/events", "x", "Content-Type", "application/cloudevents+avro")
                .isProblem(415, "cloudevents+avro");
        api.post(
                        "/v1/events",
                        "<a/>",
                        "Content-Type",
                        "text/xml",
                        "ce-specversion",
                        "1.0",
                        "ce-type",
                        type,
                        "ce-source",
                        "/shop",
                        "ce-id",
                        "1")
                .isProblem(415, "text/xml");
        api.post(
                        "/v1/events",
                        structured("\"id\": \"1\", \"datacontenttype\": \"image/png\", \"data_base64\": \"iVBORw==\""))
                .isProblem(415, "image/png");
    }

    @Test
    void respondsToKnativeWithNoBody() {
        for (int delivery = 0; delivery < 2; delivery++) {
            Answer answer = TestApi.send(
                            api.server.port(), "POST", "/v1/events", structured("\"id\": \"1\""), "Prefer", "reply")
                    .join();

            assertThat(answer.is(202).text()).isEmpty();
        }
        assertThat(api.windlass.queues().get(first).counts().waiting()).isEqualTo(1);
    }

    @Test
    void passesContextAttributesToTheHandler() {
        api.post("/v1/events", structured("\"id\": \"1\", \"subject\": \"user/7\", \"time\": \"2026-04-05T17:31:00Z\""))
                .is(202);

        assertThat(new HandWorker(api.windlass, first)
                        .claim(1)
                        .getFirst()
                        .options()
                        .origin()
                        .attributes())
                .isEqualTo(Map.of("id", "1", "source", "/shop", "subject", "user/7", "time", "2026-04-05T17:31:00Z"));
    }

    @Test
    void consentsToTheValidationHandshakeWithoutAToken() {
        for (String path : List.of("/v1/events", "/v1/events/" + type)) {
            Answer answer = Servers.GUARDED
                    .send("OPTIONS", path, "", "WebHook-Request-Origin", "eventgrid.example")
                    .is(200);

            assertThat(answer.header("WebHook-Allowed-Origin")).isEqualTo("eventgrid.example");
            assertThat(answer.header("WebHook-Allowed-Rate")).isEqualTo("*");
            assertThat(answer.header("Allow")).contains("POST");
        }
    }

    @Test
    void acceptsATokenInTheQueryOnlyForEvents() {
        Servers.GUARDED.windlass.subscriptions().set(type, List.of(first));

        Servers.GUARDED
                .post("/v1/events?access_token=wrong", structured("\"id\": \"1\""))
                .is(401);
        Servers.GUARDED.get("/v1/queues?access_token=all-read").is(401);
        Servers.GUARDED
                .post("/v1/events?access_token=all-enqueue", structured("\"id\": \"1\""))
                .is(202);
    }
}
