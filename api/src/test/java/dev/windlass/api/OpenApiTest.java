package dev.windlass.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.api.auth.Role;
import dev.windlass.api.server.QueryParameters;
import dev.windlass.api.server.RequiresRole;
import dev.windlass.audit.Change;
import dev.windlass.dlq.Cause;
import dev.windlass.event.Subscription;
import dev.windlass.job.AttemptInfo;
import dev.windlass.job.Bulk;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobOption;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.QueueSetting;
import dev.windlass.queue.WorkerInfo;
import dev.windlass.schedule.ScheduleInfo;
import dev.windlass.schedule.Tick;
import io.micronaut.web.router.Router;
import io.micronaut.web.router.UriRouteInfo;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

class OpenApiTest {
    /** A call, with the role that it needs or "" for none. */
    private record Route(String method, String path, String role, Set<String> query) {}

    private static JsonNode description;

    @BeforeAll
    static void read() throws IOException {
        description = new YAMLMapper()
                .readTree(Servers.OPEN.get("/openapi.yaml").is(200).text());
    }

    private static List<Route> served() {
        return Servers.OPEN
                .server
                .context()
                .getBean(Router.class)
                .uriRoutes()
                .filter(route -> !route.getHttpMethodName().equals("HEAD"))
                .map(OpenApiTest::route)
                .filter(route -> route.path().matches("/(v1/|health/|prometheus|openapi).*"))
                .distinct()
                .toList();
    }

    private static Route route(UriRouteInfo<?, ?> route) {
        var annotations = route.getAnnotationMetadata();
        return new Route(
                route.getHttpMethodName(),
                route.getUriMatchTemplate().toPathString().replace("{+", "{"),
                annotations
                        .enumValue(RequiresRole.class, Role.class)
                        .map(Role::toString)
                        .orElse(""),
                annotations
                        .findAnnotation(RequiresRole.class)
                        .map(QueryParameters::listAccepted)
                        .map(Set::copyOf)
                        .orElse(Set.of()));
    }

    private static JsonNode resolve(JsonNode reference) {
        return description.at(reference.asString().substring(1));
    }

    private static List<String> properties(String schema) {
        return description
                .at("/components/schemas/" + schema + "/properties")
                .propertyStream()
                .map(Map.Entry::getKey)
                .toList();
    }

    @Test
    void itHasExactlyTheRoutesWithTheirRolesAndParameters() {
        List<Route> described = new ArrayList<>();
        description
                .get("paths")
                .forEachEntry((path, item) -> item.forEachEntry((method, call) -> {
                    if (call.has("operationId")) {
                        Set<String> query = call.path("parameters")
                                .valueStream()
                                .map(parameter -> resolve(parameter.get("$ref")))
                                .filter(parameter ->
                                        parameter.get("in").asString().equals("query"))
                                .map(parameter -> parameter.get("name").asString())
                                .collect(Collectors.toSet());
                        described.add(new Route(
                                method.toUpperCase(Locale.ROOT),
                                path,
                                call.at("/security/0/token/0").asString(),
                                query));
                    }
                }));

        assertThat(described).containsExactlyInAnyOrderElementsOf(served());
        assertThat(description.findValues("$ref"))
                .noneMatch(reference -> resolve(reference).isMissingNode());
    }

    @Test
    void everyRouteRefusesTheRolesThatItDoesNotName() {
        List<Route> guarded = served().stream()
                .filter(route -> route.path().matches("/v1/(?!hooks/).*"))
                .filter(route -> !route.method().equals("OPTIONS"))
                .toList();

        assertThat(guarded).isNotEmpty().allSatisfy(route -> {
            assertThat(route.role().equals("read"))
                    .as("only GET reads: %s", route)
                    .isEqualTo(route.method().equals("GET"));
            String path = route.path().replaceAll("\\{\\w+}", "x");
            Servers.GUARDED.send(route.method(), path, "").is(401);
            Stream.of("enqueue", "read")
                    .filter(role -> !role.equals(route.role()))
                    .forEach(role -> Servers.GUARDED
                            .send(route.method(), path, "", "Authorization", "Bearer all-" + role)
                            .is(403));
        });
    }

    @Test
    void itsSchemasHaveTheFieldsOfTheTypes() {
        Map.<String, Class<?>>ofEntries(
                        Map.entry("Enqueued", Enqueued.class),
                        Map.entry("Job", JobInfo.class),
                        Map.entry("Attempt", AttemptInfo.class),
                        Map.entry("BulkResult", Bulk.Result.class),
                        Map.entry("Cause", Cause.class),
                        Map.entry("Queue", QueueInfo.class),
                        Map.entry("Counts", QueueInfo.Counts.class),
                        Map.entry("Totals", QueueInfo.Totals.class),
                        Map.entry("Schedule", ScheduleInfo.class),
                        Map.entry("Tick", Tick.class),
                        Map.entry("Subscription", Subscription.class),
                        Map.entry("Worker", WorkerInfo.class),
                        Map.entry("Change", Change.class))
                .forEach((schema, type) -> assertThat(Stream.concat(
                                Stream.of(type.getRecordComponents()).map(RecordComponent::getName),
                                type == QueueInfo.class ? Stream.of("warning") : Stream.empty()))
                        .containsExactlyInAnyOrderElementsOf(properties(schema)));
    }

    @Test
    void inputSchemasMatchTheDescriptorTables() {
        assertThat(properties("NewJob"))
                .containsExactlyInAnyOrderElementsOf(Stream.concat(
                                Stream.of("payload"),
                                Stream.of(JobOption.values()).map(JobOption::jsonName))
                        .toList());
        assertThat(properties("QueueSettings"))
                .containsExactlyInAnyOrderElementsOf(Stream.of(QueueSetting.values())
                        .map(QueueSetting::jsonName)
                        .toList());
    }

    @Test
    void theResponseValidatorReportsWrongTypesAndUndocumentedFields() {
        var headers = Servers.OPEN.get("/health/liveness").headers();
        var answer = new TestApi.Answer(
                200, headers, "{\"id\": 7, \"queue\": \"q\", \"state\": \"dead\", \"attempts\": [], \"extra\": 1}");
        assertThat(OpenApiValidator.findViolations("GET", "/v1/jobs/x", answer)).hasSize(2);
    }
}
