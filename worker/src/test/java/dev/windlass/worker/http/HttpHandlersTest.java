package dev.windlass.worker.http;

import static dev.windlass.worker.http.Service.HANG_UP;
import static dev.windlass.worker.http.Service.answer;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.util.StandardWebhooks;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.job.Origin;
import dev.windlass.json.JsonText;
import dev.windlass.retry.Backoff;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.testing.Namespace;
import dev.windlass.worker.Worker;
import dev.windlass.worker.http.HostAddresses.DnsSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ProxySelector;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class HttpHandlersTest {
    private static final Duration TIMEOUT = ofSeconds(60);
    private static final DnsSettings LOOPBACK_DNS =
            new DnsSettings(_ -> List.of(InetAddress.getLoopbackAddress()), TIMEOUT);

    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Windlass windlass = namespace.connect();
    private final Map<String, Outcome> firstOutcomes = new ConcurrentHashMap<>();

    @Test
    void aRequestCarriesThePayloadAndAllThatIsKnownOfTheJob() throws Exception {
        Service service = namespace.closeLater(new Service(request -> answer(200, "{\"n\": 1.10}")));
        work(Endpoint.of("http://ada:p%40ss+1@localhost:" + service.port() + "/jobs?team=7")
                .header("X-Team", "core")
                .secret("signing-key"));
        String trace = "00-" + "a".repeat(32) + "-" + "b".repeat(16) + "-01";
        Origin origin = Origin.NONE
                .tick("nightly", OffsetDateTime.parse("2030-01-01T03:00+03:00"))
                .trace(trace, "v=1");
        String payload = "{\"b\": 9223372036854775808, \"a\": \"😀\"}";

        String id = enqueue(JsonText.parse(payload), o -> o.origin(origin).idempotencyKey("a.é\r\nX: \"%41\""));

        assertThat(outcomeOf(id)).isEqualTo(new Outcome.Succeeded(JsonText.parse("{\"n\": 1.10}")));
        Service.Request request = service.requests.get(0);
        Map<String, String> headers = request.headers();
        assertThat(request.line()).isEqualTo("POST /jobs?team=7 HTTP/1.1");
        assertThat(request.body()).isEqualTo(payload);
        assertThat(headers)
                .containsEntry("Host", "localhost:" + service.port())
                .containsEntry("Content-Type", "application/json")
                .containsEntry(
                        "Authorization", "Basic " + Base64.getEncoder().encodeToString("ada:p@ss+1".getBytes(UTF_8)))
                .containsEntry("X-Team", "core")
                .containsEntry("Idempotency-Key", "a.%C3%A9%0D%0AX:%20%22%2541%22")
                .containsEntry("Windlass-Job-Id", id)
                .containsEntry("Windlass-Attempt", "1")
                .containsEntry("Windlass-Scheduled-For", "2030-01-01T03:00:00+03:00")
                .containsEntry("traceparent", trace)
                .containsEntry("tracestate", "v=1");
        assertThat(StandardWebhooks.of("signing-key")
                        .verify(
                                headers.get("webhook-id"),
                                headers.get("webhook-timestamp"),
                                headers.get("webhook-signature"),
                                payload.getBytes(UTF_8),
                                Instant.now()))
                .isTrue();
    }

    @Test
    void eventsOfTwoTypesWithOneKeyHaveDifferentWebhookIds() throws Exception {
        Service service = namespace.closeLater(new Service(_ -> answer(200, "")));
        work(service.endpoint().secret("signing-key"));

        for (String type : List.of("user.created", "user.deleted")) {
            windlass.subscriptions().set(type, List.of("hook"));
            windlass.publish(type, 1, o -> o.idempotencyKey("user-7"));
        }

        await().atMost(TIMEOUT).until(() -> service.requests.size() == 2);
        assertThat(service.requests)
                .extracting(request -> request.headers().get("Windlass-Event-Type"))
                .containsExactlyInAnyOrder("user.created", "user.deleted");
        assertThat(service.requests)
                .extracting(request -> request.headers().get("webhook-id"))
                .doesNotHaveDuplicates();
    }

    @Test
    void theStatusDecidesHowTheAttemptEnds() throws Exception {
        workAnsweringWithPayloads();
        String noon = "Date: Tue, 01 Jan 2030 12:00:00 GMT";

        for (int status : List.of(400, 410, 413, 415, 422)) {
            assertThat(answered(answer(status, ""))).isInstanceOf(Outcome.GaveUp.class);
        }
        assertThat(answered(answer(404, "no\n"))).isEqualTo(failed("HTTP 404 Not Found\nno", null));
        assertThat(answered(answer(500, "", "Retry-After: 7")))
                .isEqualTo(failed("HTTP 500 Internal Server Error", null));
        assertThat(answered(answer(302, "", "Location: /other")).toString()).contains("HTTP 302", "not followed");
        assertThat(answered(answer(429, ""))).isEqualTo(failed("HTTP 429 Too Many Requests", null));
        assertThat(answered(answer(429, "", "Retry-After: soon")))
                .isEqualTo(failed("HTTP 429 Too Many Requests", null));
        String unavailable = "HTTP 503 Service Unavailable";
        assertThat(answered(answer(503, "", "Retry-After: 700"))).isEqualTo(failed(unavailable, ofSeconds(700)));
        assertThat(answered(answer(503, "", "Retry-After: " + "9".repeat(30))))
                .isEqualTo(failed(unavailable, ofHours(24)));
        assertThat(answered(answer(503, "", noon, "Retry-After: Tue, 01 Jan 2030 12:05:00 GMT")))
                .isEqualTo(failed(unavailable, ofMinutes(5)));
        assertThat(answered(answer(429, "", "Retry-After: 0"))).isEqualTo(new Outcome.Snoozed(ofSeconds(1), true));
    }

    @Test
    void anyWellFormedBodyBecomesTheResult() throws Exception {
        workAnsweringWithPayloads();
        String chunked = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n[1\r\n1\r\n]\r\n0\r\n\r\n";

        assertThat(answered("HTTP/1.1 204 No Content\r\n\r\n")).isEqualTo(new Outcome.Succeeded(null));
        assertThat(answered(answer(201, "OK"))).isEqualTo(succeeded("\"OK\""));
        assertThat(answered(answer(200, "{broken"))).isEqualTo(succeeded("\"{broken\""));
        assertThat(answered("HTTP/1.1 103 Early Hints\r\n\r\n" + chunked)).isEqualTo(succeeded("[1]"));
        assertThat(answered("HTTP/1.0 200 OK\r\n\r\ntrue" + HANG_UP)).isEqualTo(succeeded("true"));
        assertThat(answered("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n12" + HANG_UP)
                        .toString())
                .contains("closed before the response ended");
        assertThat(answered("SSH-2.0 hello there\r\n\r\n").toString()).contains("not valid HTTP");
    }

    @Test
    void aHugeBodyIsCutAndStillSucceeds() throws Exception {
        work(namespace
                .closeLater(new Service(request -> answer(200, "x".repeat(5_000_000))))
                .endpoint());

        JsonText result = ((Outcome.Succeeded) outcomeOf(enqueue(1, o -> o))).result();

        assertThat(result.text()).startsWith("{\"truncated\":true,\"bytes\":5000000,\"start\":\"xxx");
    }

    @Test
    void aStaleConnectionCostsNoAttemptAndAJobWithOneAttemptIsNeverSentTwice() throws Exception {
        Set<Integer> used = ConcurrentHashMap.newKeySet();
        Service service = namespace.closeLater(
                new Service(request -> used.add(request.connection()) ? answer(200, "1") : HANG_UP));
        work(service.endpoint());

        assertThat(outcomeOf(enqueue(1, o -> o))).isEqualTo(succeeded("1"));
        assertThat(outcomeOf(enqueue(2, o -> o))).isEqualTo(succeeded("1"));
        assertThat(outcomeOf(enqueue(3, o -> o.maxAttempts(1)))).isEqualTo(succeeded("1"));

        assertThat(service.requests)
                .extracting(request -> request.body() + " on " + request.connection())
                .containsExactly("1 on 1", "2 on 1", "2 on 2", "3 on 3");
    }

    @Test
    void aBacklogSharesAsManyConnectionsAsItsConcurrency() throws Exception {
        Service service = namespace.closeLater(new Service(request -> answer(200, request.body())));
        List<Enqueued> jobs = windlass.enqueueAll(
                IntStream.range(0, 1000).mapToObj(n -> NewJob.of("hook", n)).toList());

        work(service.endpoint());

        await().atMost(TIMEOUT).until(() -> firstOutcomes.size() == 1000);
        IntStream.range(0, 1000)
                .forEach(n -> assertThat(firstOutcomes.get(jobs.get(n).id())).isEqualTo(succeeded("" + n)));
        assertThat(service.requests).hasSize(1000).allMatch(request -> request.connection() <= 10);
    }

    @Test
    void aStopAbortsTheRequest() throws Exception {
        Service service = namespace.closeLater(new Service(request -> ""));
        work(service.endpoint());
        String id = enqueue(1, o -> o);
        await().atMost(TIMEOUT).until(() -> service.requests.size() == 1);

        windlass.jobs().cancel(id);

        assertThat(outcomeOf(id)).isEqualTo(new Outcome.Cancelled());
        await().atMost(TIMEOUT).until(() -> service.closed.get() == 1);
        assertThat(service.requests).hasSize(1);
    }

    @Test
    void noSecretReachesAnErrorEvenIfTheServiceRepeatsIt() throws Exception {
        Service service = new Service(request -> answer(401, request + " SECRET-2", "Connection: close"));
        Endpoint endpoint = Endpoint.of(
                        "http://ada:SECRET-0@127.0.0.1:" + service.port() + "/jobs/SECRET-3?token=SECRET-1")
                .header("X-Key", "Bearer SECRET-2");
        work(endpoint);

        assertThat(outcomeOf(enqueue(1, o -> o)).toString())
                .contains("HTTP 401", "[hidden]")
                .doesNotContain("SECRET", "YWRh");
        service.close();
        assertThat(outcomeOf(enqueue(2, o -> o)).toString())
                .contains("HTTP request to http://127.0.0.1:")
                .doesNotContain("SECRET");
        assertThat(endpoint.toString()).doesNotContain("SECRET");
    }

    @Test
    void anEndpointThatCannotWorkIsRefused() {
        for (String url :
                List.of("ftp://host/x", "localhost:3000", "http://", "http://host:70000", "http://a b/SECRET")) {
            assertThatThrownBy(() -> Endpoint.of(url))
                    .hasMessageStartingWith("url: expected")
                    .hasMessageNotContaining("SECRET");
        }
        Endpoint compose = Endpoint.of("HTTP://web_app:3000");
        assertThatThrownBy(() -> compose.header("X", "a\r\nb: c")).hasMessageContaining("one line");
        assertThatThrownBy(() -> compose.header("content-LENGTH", "1")).hasMessageContaining("leave it out");
    }

    @Test
    void tlsNeedsATrustedCertificateForTheHost(@TempDir Path dir) throws Exception {
        SSLContext tls = selfSignedForLocalhost(dir.resolve("keys.p12"));
        Service service = namespace.closeLater(new Service(
                tls.getServerSocketFactory().createServerSocket(0, 10, InetAddress.getLoopbackAddress()),
                request -> answer(200, "1")));
        work("right", new HttpHandlers(tls), Endpoint.of("https://localhost:" + service.port()));
        work("other-name", new HttpHandlers(tls), Endpoint.of("https://127.0.0.1:" + service.port()));
        work("untrusted", new HttpHandlers(), Endpoint.of("https://localhost:" + service.port()));

        assertThat(outcomeOf(windlass.enqueue(NewJob.of("right", 1)).id())).isEqualTo(succeeded("1"));
        assertThat(outcomeOf(windlass.enqueue(NewJob.of("other-name", 1)).id()).toString())
                .contains("subject alternative names");
        assertThat(outcomeOf(windlass.enqueue(NewJob.of("untrusted", 1)).id()).toString())
                .contains("PKIX");
        assertThat(service.requests).hasSize(1);

        TunnelProxy proxy = namespace.closeLater(new TunnelProxy(service.port()));
        var proxySettings = new ProxySettings(Map.of(), ProxySelector.of(proxy.getAddress()));
        work("tunnel", new HttpHandlers(tls, proxySettings, LOOPBACK_DNS), Endpoint.of("https://localhost/jobs"));
        work(
                "tunnel-other-name",
                new HttpHandlers(tls, proxySettings, LOOPBACK_DNS),
                Endpoint.of("https://hooks.test"));

        assertThat(outcomeOf(windlass.enqueue(NewJob.of("tunnel", 1)).id())).isEqualTo(succeeded("1"));
        assertThat(outcomeOf(windlass.enqueue(NewJob.of("tunnel-other-name", 1)).id())
                        .toString())
                .contains("matching hooks.test");
        assertThat(proxy.requestLines)
                .containsExactly("CONNECT localhost:443 HTTP/1.1", "CONNECT hooks.test:443 HTTP/1.1");
        assertThat(service.requests.getLast().line()).isEqualTo("POST /jobs HTTP/1.1");
    }

    @Test
    void sendsPlainHttpToTheProxyWithAnAbsoluteTarget() throws Exception {
        Service proxy = namespace.closeLater(new Service(_ -> answer(200, "1")));
        workThroughProxy("HTTP_PROXY", proxy, "http://hooks.test:3000/jobs?a=1");

        assertThat(outcomeOf(enqueue(1, o -> o))).isEqualTo(succeeded("1"));
        Service.Request request = proxy.requests.getFirst();
        assertThat(request.line()).isEqualTo("POST http://hooks.test:3000/jobs?a=1 HTTP/1.1");
        assertThat(request.headers())
                .containsEntry("Host", "hooks.test:3000")
                .containsEntry("Proxy-Authorization", "Basic YWRhOlNFQ1JFVA==");
    }

    @Test
    void retriesAJobWhoseTunnelTheProxyRejects() throws Exception {
        Service proxy = namespace.closeLater(new Service(_ -> answer(407, "")));
        workThroughProxy("https_proxy", proxy, "https://hooks.test/jobs");

        Outcome outcome = outcomeOf(enqueue(1, o -> o));

        assertThat(outcome).isInstanceOf(Outcome.Failed.class);
        assertThat(outcome.toString())
                .contains("through the proxy proxy.test", "407")
                .doesNotContain("SECRET");
        assertThat(proxy.requests.getFirst().headers()).containsEntry("Proxy-Authorization", "Basic YWRhOlNFQ1JFVA==");
    }

    private void workThroughProxy(String variable, Service proxy, String url) {
        var settings = new ProxySettings(Map.of(variable, "ada:SECRET@proxy.test:" + proxy.port()), null);
        work("hook", new HttpHandlers(null, settings, LOOPBACK_DNS), Endpoint.of(url));
    }

    @Test
    void followsADnsChangeWhileConnectionsAreReused() throws Exception {
        Service oldService = namespace.closeLater(new Service(_ -> answer(200, "1")));
        InetAddress newIp = InetAddress.ofLiteral("127.0.0.2");
        namespace.closeLater(new Service(new ServerSocket(oldService.port(), 10, newIp), _ -> answer(200, "2")));
        var records = new AtomicReference<>(Optional.of(InetAddress.getLoopbackAddress()));
        var dns = new DnsSettings(
                host -> List.of(records.get().orElseThrow(() -> new UnknownHostException(host))), Duration.ZERO);
        work(
                "hook",
                new HttpHandlers(null, new ProxySettings(Map.of(), null), dns),
                Endpoint.of("http://hooks.test:" + oldService.port()));
        assertThat(outcomeOf(enqueue(1, o -> o))).isEqualTo(succeeded("1"));

        records.set(Optional.empty());
        for (int index = 0; index < 3; index++) {
            assertThat(outcomeOf(enqueue(1, o -> o))).as("during a DNS outage").isEqualTo(succeeded("1"));
        }
        assertThat(oldService.requests).allMatch(request -> request.connection() == 1);
        records.set(Optional.of(newIp));

        await().atMost(ofSeconds(20)).until(() -> outcomeOf(enqueue(1, o -> o)), succeeded("2")::equals);
        await().atMost(TIMEOUT).until(() -> oldService.closed.get() == 1);
    }

    @Test
    void decodesACompressedBodyBeforeStoringOrRedactingIt() throws Exception {
        String body = new String(ResponseDecoderTest.gzip("\"é SECRET\"".getBytes(ISO_8859_1)), ISO_8859_1);
        Service service = namespace.closeLater(new Service(request -> Service.BINARY
                + answer(
                        Integer.parseInt(request.body()),
                        body,
                        "Content-Encoding: gzip",
                        "Content-Type: application/json;charset=ISO-8859-1")));
        work(service.endpoint().header("X-Key", "SECRET"));

        assertThat(outcomeOf(enqueue(200, o -> o))).isEqualTo(succeeded("\"é SECRET\""));
        assertThat(outcomeOf(enqueue(404, o -> o))).isEqualTo(failed("HTTP 404 Not Found\n\"é [hidden]\"", null));
    }

    @Test
    void signsWithEverySecretDuringARotation() throws Exception {
        Service service = namespace.closeLater(new Service(_ -> answer(200, "")));
        String unprefixed = Base64.getEncoder().encodeToString("the new signing key".getBytes(UTF_8));
        work(Endpoint.fromJson(Json.mapper()
                .valueToTree(
                        Map.of("url", service.endpoint().url().toString(), "secret", List.of(unprefixed, "old-key")))));

        outcomeOf(enqueue(1, o -> o));

        Map<String, String> headers = service.requests.getFirst().headers();
        byte[] signed = (headers.get("webhook-id") + "." + headers.get("webhook-timestamp") + ".1").getBytes(UTF_8);
        List<String> expectedSignatures = new ArrayList<>();
        for (String key : List.of("the new signing key", unprefixed, "old-key")) {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), "HmacSHA256"));
            expectedSignatures.add("v1," + Base64.getEncoder().encodeToString(mac.doFinal(signed)));
        }
        assertThat(headers.get("webhook-signature").split(" ")).containsExactlyInAnyOrderElementsOf(expectedSignatures);
    }

    @Test
    void sendsAnEventsSubjectAndTime() throws Exception {
        Service service = namespace.closeLater(new Service(_ -> answer(200, "")));
        work(service.endpoint());
        var origin = new Origin(
                "user.created", null, null, null, null, Map.of("subject", "a\r\nb", "time", "2030-01-01T00:00:00Z"));

        outcomeOf(enqueue(1, o -> o.origin(origin)));

        assertThat(service.requests.getFirst().headers())
                .containsEntry("Windlass-Event-Subject", "a%0D%0Ab")
                .containsEntry("Windlass-Event-Time", "2030-01-01T00:00:00Z");
    }

    private static SSLContext selfSignedForLocalhost(Path file) throws Exception {
        List<String> keytool = new ArrayList<>(
                List.of(System.getProperty("java.home") + "/bin/keytool", "-keystore", file.toString()));
        keytool.addAll(List.of(
                "-genkeypair -keyalg EC -dname CN=localhost -ext san=dns:localhost -storepass password".split(" ")));
        assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), "password".toCharArray());
        var keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, "password".toCharArray());
        var trusted = TrustManagerFactory.getInstance("PKIX");
        trusted.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trusted.getTrustManagers(), null);
        return context;
    }

    private void workAnsweringWithPayloads() throws IOException {
        work(namespace
                .closeLater(new Service(request -> Json.tree(request.body()).stringValue()))
                .endpoint());
    }

    private Outcome answered(String answer) {
        return outcomeOf(enqueue(answer, o -> o));
    }

    private void work(Endpoint endpoint) {
        work("hook", new HttpHandlers(), endpoint);
    }

    private void work(String queue, HttpHandlers http, Endpoint endpoint) {
        namespace.closeLater(http);
        namespace.closeLater(Worker.on(windlass)
                .handleOnLoop(
                        queue,
                        JsonText.class,
                        http.postingTo(endpoint),
                        o -> o.concurrency(10).settings(s -> s.backoff(Backoff.of(ofHours(1)))))
                .listen(ended -> firstOutcomes.putIfAbsent(ended.attempt().jobId(), ended.outcome()))
                .start());
    }

    private String enqueue(Object payload, UnaryOperator<JobOptions> options) {
        return windlass.enqueue(NewJob.of("hook", payload), options).id();
    }

    private Outcome outcomeOf(String id) {
        return await().atMost(TIMEOUT).pollInterval(ofMillis(5)).until(() -> firstOutcomes.get(id), Objects::nonNull);
    }

    private static Outcome succeeded(String json) {
        return new Outcome.Succeeded(JsonText.parse(json));
    }

    private static Outcome failed(String error, Duration wait) {
        return new Outcome.Failed(Failure.of(error), wait);
    }
}
