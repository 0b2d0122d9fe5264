package dev.windlass.api;

import static io.micronaut.inject.qualifiers.Qualifiers.byName;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.api.TestApi.Answer;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.ServerLimits;
import dev.windlass.job.Bulk;
import dev.windlass.job.JobFilter;
import dev.windlass.localredis.FaultyProxy;
import dev.windlass.localredis.TestRedis;
import io.micronaut.scheduling.instrument.InstrumentedExecutorService;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class OverloadTest {
    private static final String JOBS = "/v1/queues/q/jobs";
    private static final int MIB = 1 << 20;

    private static FaultyProxy redis;
    private static TestApi api;

    @BeforeAll
    static void start() {
        URI direct = URI.create(TestRedis.url());
        redis = new FaultyProxy(direct.getHost(), direct.getPort());
        api = new TestApi(
                redis.url(), ofSeconds(60), new ServerLimits(1000, MIB, 32 << 10, 1, ofMinutes(5), ofMinutes(5)), "");
        api.enqueue("q", "0");
    }

    @AfterAll
    static void stop() {
        api.close();
        redis.close();
    }

    @AfterEach
    void everyByteIsGivenBack() {
        awaitHeld(0);
    }

    private static void awaitHeld(int bytes) {
        await(() -> api.gauge("held") == bytes);
    }

    private static void await(Callable<Boolean> condition) {
        Awaitility.await().pollInterval(ofMillis(10)).atMost(ofSeconds(30)).until(condition);
    }

    private static String head(long length) {
        return "POST " + JOBS + " HTTP/1.1\r\nContent-Length: " + length + "\r\n\r\n";
    }

    private static String job(int bytes) {
        return "{\"payload\":\"" + "x".repeat(bytes - 14) + "\"}";
    }

    private static String status(Socket socket) throws IOException {
        return new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9);
    }

    @Test
    void evictsALargeIncompleteBodyForASmallerRequest() throws IOException {
        try (Socket incomplete = api.open(head(700_000) + " ".repeat(699_999))) {
            awaitHeld(700_000);

            assertThat(api.post(JOBS, job(700_000))
                            .isProblem(503, "memory limit")
                            .header("retry-after"))
                    .isEqualTo("1");
            api.post(JOBS, job(200_000)).is(202);
            assertThat(status(incomplete)).isEqualTo("503");
        }
    }

    @Test
    void reservesNoMemoryForADeclaredBodyUntilItArrives() throws IOException {
        try (Socket unused = api.open(head(700_000) + "{")) {
            awaitHeld(1);
            api.post(JOBS, job(700_000)).is(202);
        }
    }

    @Test
    void evictsIncompleteHeadsBeyondTheServerWideLimit() throws IOException {
        String incompleteHead = "GET /health/liveness HTTP/1.1\r\n" + "a:b\r\n".repeat(1400);
        List<Socket> sockets = new ArrayList<>();
        try {
            for (int i = 0; i < 10; i++) {
                sockets.add(api.open(incompleteHead));
            }
            await(() -> sockets.stream().filter(OverloadTest::isClosedByServer).count() == 6);
            assertThat(api.gauge("buffered")).isEqualTo(4.0 * incompleteHead.length());
            api.post(JOBS, "{}").is(202);
        } finally {
            for (Socket socket : sockets) {
                socket.close();
            }
        }
        await(() -> api.gauge("buffered") == 0);
    }

    private static boolean isClosedByServer(Socket socket) {
        try {
            socket.setSoTimeout(1);
            return socket.getInputStream().read() == -1;
        } catch (java.net.SocketTimeoutException e) {
            return false;
        } catch (IOException e) {
            return true;
        }
    }

    @Test
    void countsPipelinedRequestsAndServesThemInOrder() throws IOException {
        String probe = "GET /health/liveness HTTP/1.1\r\n\r\n";
        String chunked = "POST " + JOBS + " HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n3\r\n{\n}\r\n0\r\n\r\n";
        String pipelined = probe.repeat(100) + chunked + "GET /v1/none HTTP/1.1\r\nConnection: close\r\n\r\n";
        try (Socket socket = api.open(createLongPoll("pipelined") + pipelined)) {
            await(() -> api.gauge("buffered") == pipelined.length());
            api.windlass.jobs().cancel(awaitJobId("pipelined"));
            String responses = new String(socket.getInputStream().readAllBytes(), UTF_8);
            assertThat(Pattern.compile("HTTP/1.1 (\\d+)")
                            .matcher(responses)
                            .results()
                            .map(match -> match.group(1)))
                    .containsExactlyElementsOf(
                            Stream.concat(Collections.nCopies(101, "200").stream(), Stream.of("202", "404"))
                                    .toList());
        }
    }

    @Test
    void rejectsOversizedTrailers() throws IOException {
        String chunked = "POST " + JOBS + " HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n";
        try (Socket few = api.open(chunked + "a:b\r\n\r\n");
                Socket many = api.open(chunked + "a:b\r\n".repeat(100))) {
            assertThat(List.of(status(few), status(many))).containsExactly("202", "431");
        }
    }

    @Test
    void releasesTheLongPollPermitWhenTheClientDisconnects() throws IOException {
        try (Socket unused = api.open(createLongPoll("disconnected"))) {
            awaitJobId("disconnected");
            api.post(JOBS + "?wait=1ms", "{}").isProblem(503, "not enqueued");
        }
        await(() -> api.post(JOBS + "?wait=1ms", "{}").status() == 202);
    }

    private static String createLongPoll(String queue) {
        return "POST /v1/queues/" + queue + "/jobs?wait=5m HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}";
    }

    private static String awaitJobId(String queue) {
        return Awaitility.await()
                .pollInterval(ofMillis(10))
                .until(
                        () -> api.windlass.jobs().stream(JobFilter.ANY)
                                .filter(job -> job.queue().equals(queue))
                                .findAny(),
                        Optional::isPresent)
                .orElseThrow()
                .id();
    }

    @Test
    void largeHeadersAreCountedWithTheirBody() throws IOException {
        String cookie = "x".repeat(7000);
        try (Socket unused =
                api.open("POST " + JOBS + " HTTP/1.1\r\nCookie: " + cookie + "\r\nContent-Length: 700000\r\n\r\n")) {
            await(() -> api.gauge("held") > 7000);
        }
    }

    @Test
    void whatIsTooLargeIsRefusedBeforeItIsRead() throws IOException {
        try (Socket declared = api.open(head(ServerLimits.MAX_BODY_BYTES + 1));
                Socket chunked = api.open("POST " + JOBS + " HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nfffffff\r\n"
                        + "x".repeat(MIB))) {
            assertThat(status(declared)).isEqualTo("413");
            assertThat(status(chunked)).isEqualTo("503");
        }
        api.post(JOBS, "x".repeat(ServerLimits.MAX_BODY_BYTES + 1)).isProblem(413, "16 MiB");
        api.get("/" + "x".repeat(5000)).isProblem(414, "4 KiB");
        api.get("/", "X-Long", "x".repeat(33_000)).isProblem(431, "32 KiB");
        assertThat(Servers.OPEN.raw("GET / HTTP/1.1\r\nX-Long: "
                        .concat("x".repeat(40 << 10))
                        .substring(0, 40 << 10)))
                .startsWith("HTTP/1.1 431");
    }

    @Test
    void aReplyThatThereIsNoRoomForIsRefused() throws IOException {
        String job = "/v1/jobs/" + api.enqueue("q", job(200_000));
        String longPoll = "POST " + JOBS + "?wait=5m HTTP/1.1\r\nContent-Length: 700000\r\n\r\n" + job(700_000);
        try (Socket unused = api.open(longPoll)) {
            await(() -> api.get(job).status() == 503);
            api.get(job).isProblem(503, "responses");
        }
        awaitHeld(0);
        api.get(job).is(200);
    }

    @Test
    void repliesThatWaitForABusyEventLoopAreCounted() {
        String job = "/v1/jobs/" + api.enqueue("q", job(500_000));
        CompletableFuture<Void> loopsMayGoOn = new CompletableFuture<>();
        var admin =
                (InstrumentedExecutorService) api.server.context().getBean(ExecutorService.class, byName(Pools.ADMIN));
        var pool = (ThreadPoolExecutor) admin.getTarget();
        CompletableFuture<Void> poolMayGoOn = new CompletableFuture<>();
        for (int i = 0; i < pool.getMaximumPoolSize(); i++) {
            pool.execute(poolMayGoOn::join);
        }
        await(() -> pool.getQueue().isEmpty());
        List<CompletableFuture<Answer>> answers =
                Stream.generate(() -> api.sendAsync("GET", job, "")).limit(3).toList();
        try {
            await(() -> pool.getQueue().size() == 3);
            for (EventExecutor loop : api.server.context().getBean(EventLoopGroup.class)) {
                CompletableFuture<Void> busy = new CompletableFuture<>();
                loop.execute(() -> {
                    busy.complete(null);
                    loopsMayGoOn.join();
                });
                busy.join();
            }
            poolMayGoOn.complete(null);
            await(() -> pool.getQueue().isEmpty() && pool.getActiveCount() == 0);

            assertThat(api.gauge("held")).isBetween(500_000.0, 600_000.0);
        } finally {
            poolMayGoOn.complete(null);
            loopsMayGoOn.complete(null);
        }
        assertThat(answers.stream().map(answer -> answer.join().status())).containsExactlyInAnyOrder(200, 503, 503);
    }

    @Test
    void whileRedisStallsWorkIsRefusedAndBodiesStayCountedEvenIfTheirSendersLeave() throws IOException {
        List<CompletableFuture<Answer>> bulk;
        redis.blackHole(true);
        try {
            try (Socket leaving = api.open(head(500_000) + job(500_000))) {
                await(() -> api.gauge("held") == 500_000);
                leaving.shutdownOutput();
            }
            bulk = Stream.generate(() -> api.sendAsync("POST", "/v1/dlq/delete?all", ""))
                    .limit(5)
                    .toList();

            ((Answer) CompletableFuture.anyOf(bulk.toArray(CompletableFuture<?>[]::new))
                            .join())
                    .isProblem(503, "too many calls");
            api.post(JOBS, job(500_000)).isProblem(503, "memory limit");
            api.get("/health/liveness").is(200);
        } finally {
            redis.blackHole(false);
            redis.resetConnections();
        }
        assertThat(bulk.stream().map(answer -> answer.join().status()))
                .containsExactlyInAnyOrder(200, 200, 200, 200, 503);
    }

    @Test
    void aWaitPastTheLimitEnqueuesNothing() {
        CompletableFuture<Answer> first = api.sendAsync("POST", "/v1/queues/w/jobs?wait=1m", "{}");
        await(() -> api.windlass.jobs().stream(JobFilter.ANY)
                .anyMatch(job -> job.queue().equals("w")));

        api.post("/v1/queues/w/jobs?wait=1m", "{}").isProblem(503, "not enqueued");

        assertThat(api.windlass
                        .jobs()
                        .cancel(JobFilter.ANY.queue("w"), Bulk.NOW)
                        .changed())
                .isOne();
        assertThat(first.join().is(200).at("/state")).isEqualTo("cancelled");
        api.post("/v1/queues/w/jobs?wait=1ms", "{}").is(202);
    }

    @Test
    void slowAndSilentClientsAreCutOff() throws IOException {
        ServerLimits impatient = new ServerLimits(1000, MIB, 32 << 10, 1, ofSeconds(2), ofMillis(200));
        try (TestApi hasty = new TestApi(TestRedis.url(), ofSeconds(30), impatient, "");
                Socket silent = hasty.open("");
                Socket halfHead = hasty.open("GET / HT");
                Socket halfBody = hasty.open(head(10) + "{")) {
            assertThat(status(halfBody)).isEqualTo("408");
            assertThat(silent.getInputStream().read()).isEqualTo(-1);
            assertThat(halfHead.getInputStream().readAllBytes()).isEmpty();
            assertThat(hasty.gauge("held")).isZero();
        }
    }

    @Test
    void connectionsPastTheLimitAreClosed() throws IOException {
        ServerLimits single = new ServerLimits(1, MIB, 32 << 10, 1, ofMinutes(5), ofMinutes(5));
        try (TestApi narrow = new TestApi(TestRedis.url(), ofSeconds(30), single, "");
                Socket first = narrow.open(head(2) + "{}")) {
            assertThat(status(first)).isEqualTo("202");

            assertThat(narrow.raw("")).isEmpty();
        }
    }
}
