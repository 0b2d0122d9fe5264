package dev.windlass.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ConditionalWriteTest {
    private static final TestApi API = Servers.OPEN;

    record Resource(String path, String firstBody, String secondBody) {}

    static Stream<Resource> createResources() {
        String name = TestApi.fresh("conditional");
        return Stream.of(
                new Resource(
                        "/v1/schedules/" + name,
                        "{\"queue\": \"a\", \"every\": \"1h\"}",
                        "{\"queue\": \"a\", \"every\": \"2h\"}"),
                new Resource("/v1/subscriptions/" + name, "{\"queues\": [\"a\"]}", "{\"queues\": [\"b\"]}"));
    }

    @ParameterizedTest
    @MethodSource("createResources")
    void rejectsAWriteWithAStaleEntityTag(Resource resource) {
        String path = resource.path();
        String first = API.send("PUT", path, resource.firstBody()).is(200).header("etag");
        assertThat(API.get(path).header("etag")).isEqualTo(first);
        String second = API.send("PUT", path, resource.secondBody(), "If-Match", "\"other\", W/" + first)
                .is(200)
                .header("etag");

        API.send("PUT", path, resource.firstBody(), "If-Match", first).isProblem(412, "has changed");
        API.send("DELETE", path, "", "If-Match", first).isProblem(412, "has changed");
        assertThat(API.get(path).header("etag")).isEqualTo(second).isNotEqualTo(first);
        API.send("DELETE", path, "", "If-Match", second).is(204);
    }

    @ParameterizedTest
    @MethodSource("createResources")
    void doesNotRecreateADeletedResource(Resource resource) {
        String tag =
                API.send("PUT", resource.path(), resource.firstBody()).is(200).header("etag");
        API.send("DELETE", resource.path(), "").is(204);

        API.send("PUT", resource.path(), resource.firstBody(), "If-Match", tag).is(412);
        API.send("PUT", resource.path(), resource.firstBody(), "If-Match", "*").is(412);
        API.get(resource.path()).is(404);
    }

    @ParameterizedTest
    @MethodSource("createResources")
    void createsOnlyOnceWithIfNoneMatch(Resource resource) {
        API.send("PUT", resource.path(), resource.firstBody(), "If-None-Match", "*")
                .is(200);
        API.send("PUT", resource.path(), resource.secondBody(), "If-None-Match", "*")
                .is(412);
        API.send("DELETE", resource.path(), "", "If-Match", "*").is(204);
    }
}
