package dev.windlass.api;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.api.TestApi.Answer;
import dev.windlass.api.server.ServerLimits;
import dev.windlass.internal.json.Json;
import dev.windlass.localredis.TestRedis;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The API and the dashboard under {@code /jobs}, behind an nginx that terminates TLS. */
class ReverseProxyTest {
    private static TestApi api;
    private static NginxProxy nginx;
    private static HttpClient client;

    private final String queue = TestApi.fresh("proxied");

    @BeforeAll
    static void startServers(@TempDir Path directory) throws Exception {
        Windlass windlass = Windlass.connect(TestRedis.url(), options -> options.namespace(TestApi.fresh("proxy")));
        api = new TestApi(windlass, ServerLimits.standard(), "/jobs", "alice=admin:secret");
        nginx = new NginxProxy(directory, api.server.port());
        client = nginx.createClient();
    }

    @AfterAll
    static void stopServers() {
        api.close();
        if (nginx != null) {
            nginx.close();
        }
    }

    private static Answer send(String method, String path, String body, String... headers) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(nginx.origin() + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .headers(headers)
                .build();
        HttpResponse<String> response =
                client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
        return new Answer(response.statusCode(), response.headers(), response.body());
    }

    private static Answer callApi(String method, String path, String body) {
        return send(method, path, body, "Authorization", "Bearer secret");
    }

    private static Answer getPage(String path, String cookie) {
        return send("GET", path, "", "Cookie", cookie, "Accept", "text/html");
    }

    /** Sends no {@code Sec-Fetch-Site}, so the origin check depends on the forwarded {@code Host}. */
    private static Answer postForm(String path, String form, String cookie) {
        return send(
                "POST",
                path,
                form,
                "Cookie",
                cookie,
                "Origin",
                nginx.origin(),
                "Content-Type",
                "application/x-www-form-urlencoded");
    }

    private static String signIn() {
        return postForm("/jobs/sign-in", "token=secret", "a=b")
                .is(303)
                .header("set-cookie")
                .split(";", -1)[0];
    }

    @Test
    void locationHeadersIncludeTheBasePath() {
        for (String query : List.of("", "?wait=1ms")) {
            String location = callApi("POST", "/jobs/v1/queues/" + queue + "/jobs" + query, "{}")
                    .is(202)
                    .header("location");
            assertThat(callApi("GET", location, "").is(200).at("/queue")).isEqualTo(queue);
        }
    }

    @Test
    void theOpenApiServerUrlIsTheBasePath() {
        assertThat(callApi("GET", "/jobs/openapi.yaml", "").is(200).text()).contains("servers:\n  - url: /jobs\n");
    }

    @Test
    void onlyProbesWorkWithoutTheBasePath() {
        callApi("GET", "/jobs/health/readiness", "").is(200);
        api.get("/health/readiness").is(200);
        api.get("/v1/queues", "Authorization", "Bearer secret").isProblem(404, "base path is /jobs");
    }

    @Test
    void auditEntriesNameTheToken() {
        callApi("PATCH", "/jobs/v1/queues/" + queue, "{\"maxAttempts\": 2}").is(200);
        assertThat(callApi("GET", "/jobs/v1/audit", "").at("/items/0/actor")).isEqualTo("http alice (admin 2bb80d)");
    }

    @Test
    void theSessionCookieIsSecureAndScopedToTheBasePath() {
        Answer signedIn =
                postForm("/jobs/sign-in", "token=secret&next=/queues", "a=b").is(303);
        assertThat(signedIn.header("location")).isEqualTo("/jobs/queues");
        assertThat(signedIn.header("set-cookie").split("; "))
                .contains("Path=/jobs", "Secure", "HTTPOnly", "SameSite=Lax");
    }

    @Test
    void aCopiedCookieIsRejectedAfterSignOut() {
        String cookie = signIn();
        getPage("/jobs/", cookie).is(200);
        postForm("/jobs/sign-out", "", cookie).is(303);
        getPage("/jobs/", cookie).is(401);
    }

    @Test
    void everyLinkOfTheOverviewResolvesThroughTheProxy() {
        api.dead(queue, "error");
        String cookie = signIn();
        List<String> links = Pattern.compile("(?:href|src)=\"([^\"#]+)")
                .matcher(getPage("/jobs", cookie).is(200).text())
                .results()
                .map(link -> link.group(1).replace("&amp;", "&"))
                .distinct()
                .toList();
        assertThat(links)
                .hasSizeGreaterThan(5)
                .allSatisfy(link -> getPage(link, cookie).is(200));
    }

    @Test
    void anUnknownAddressReturnsAnHtmlPage() {
        assertThat(getPage("/jobs/unknown", signIn()).is(404).header("content-type"))
                .startsWith("text/html");
    }

    @Test
    void theExportStreamsEveryDeadJob() {
        List<String> ids = List.of(api.dead(queue, "first"), api.dead(queue, "second"));
        Answer export = getPage("/jobs/dlq/export?queue=" + queue, signIn()).is(200);
        assertThat(export.header("transfer-encoding")).isEqualTo("chunked");
        assertThat(export.text().lines().map(line -> Json.tree(line).get("id").asString()))
                .containsExactlyInAnyOrderElementsOf(ids);
    }

    @Test
    void bulkProgressIsVisibleWhileTheChangeRuns() {
        api.dead(queue, "first");
        api.dead(queue, "second");
        String cookie = signIn();
        String progressPath = postForm("/jobs/bulk?queue=" + queue, "action=replay&all=true", cookie)
                .is(303)
                .header("location");
        postForm(progressPath, "action=start&rate=1/1h", cookie).is(303);
        Awaitility.await()
                .atMost(ofSeconds(30))
                .untilAsserted(() ->
                        assertThat(getPage(progressPath, cookie).is(200).text()).contains("Replayed 1 of 2"));
    }
}
