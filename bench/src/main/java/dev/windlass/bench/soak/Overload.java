package dev.windlass.bench.soak;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.windlass.bench.Table;
import dev.windlass.internal.json.Json;
import dev.windlass.localredis.LocalRedis;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * Gives an API with a heap of 256 MiB more than it can hold, in several ways. It must answer every whole request, with
 * success or with 503, and afterwards serve again and give back its memory.
 */
public final class Overload {
    private static final int CONNECTIONS = 10_000;
    private static final int LARGE_AT_ONCE = 64;
    private static final String JOBS = "/v1/queues/overload/jobs";

    private final Role api;
    private final LocalRedis redis;
    private final ExecutorService threads;
    private final List<Client> crowd = new ArrayList<>();
    private final Map<Integer, Integer> statuses = new ConcurrentHashMap<>();
    private final byte[] small = Client.request(JOBS, job(100));
    private final List<byte[]> large = List.of(batch(16, (1 << 20) - 20), batch(10_000, 1_660));

    private Overload(Role api, LocalRedis redis, ExecutorService threads) {
        this.api = api;
        this.redis = redis;
        this.threads = threads;
    }

    public static void run() throws IOException {
        Path directory = Files.createTempDirectory("windlass-overload");
        ExecutorService threads = Executors.newFixedThreadPool(LARGE_AT_ONCE);
        try (LocalRedis redis = LocalRedis.builder().start();
                Role api = new Role("api", directory, Map.of("WINDLASS_REDIS", redis.url()))) {
            System.err.println("The log is " + api.log);
            // A write to a server that has stopped reading would block for ever.
            CompletableFuture.delayedExecutor(5, TimeUnit.MINUTES).execute(api::kill);
            try {
                new Overload(api, redis, threads).phases();
            } finally {
                api.checkAlive();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    private void phases() throws IOException {
        Table.start(
                "Overload", List.of("Load", "Accepted", "503", "Heap after a collection, MiB", "Direct buffers, MiB"));
        send(Client.request(JOBS, job(10)));
        double baseline = report("One job", true);

        fromCrowd(small);
        report("10,000 connections, each with a job at once", true);

        List<Client> slow = slowClients();
        fromCrowd(small);
        report("The same, beside 4,000 slow clients", true);
        close(slow);

        for (int round = 0; round < 4; round++) {
            CompletableFuture<Void> batches = largeAtOnce();
            fromCrowd(small);
            batches.join();
        }
        report("The same, beside 64 requests of 16 MiB at once, four times", true);

        stall("Redis stalled: 64 requests of 16 MiB, and 10,000 jobs of 100 bytes", small);
        stall("The same with jobs of 8 KiB", Client.request(JOBS, job(8 << 10)));
        stall("The same with jobs of 60 KiB", Client.request(JOBS, job(60 << 10)));
        String cookie = "\r\nCookie: " + "x".repeat(7 << 10) + "\r\n";
        String withCookie = new String(Client.request(JOBS, job(4 << 10)), US_ASCII).replaceFirst("\r\n", cookie);
        stall("The same with jobs of 4 KiB and headers of 7 KiB", withCookie.getBytes(US_ASCII));

        close(crowd);
        large.forEach(this::send);
        send(Client.request(JOBS, job(10)));
        expect(!statuses.containsKey(503), "the API still refuses work");
        expect(
                report("Afterwards: two requests of 16 MiB and a job, in turn", true) < baseline + 16,
                "the heap stayed full");
        System.out.println("\nPeak resident memory: " + Table.number(api.peakResident()) + " MiB");
        expect(
                !Files.readString(api.log).matches("(?s).*(OutOf\\w*MemoryError|LEAK| ERROR ).*"),
                "the API logged an error");
    }

    private void stall(String row, byte[] request) throws IOException {
        redis.freeze();
        try {
            CompletableFuture<Void> batches = largeAtOnce();
            fromCrowd(request);
            batches.join();
            expect(Client.once(api.port, "/health/liveness", "") == 200, "liveness failed while Redis was stalled");
            report(row, false);
        } finally {
            redis.thaw();
        }
        api.awaitReady();
    }

    /** Sends on every connection before it reads any reply, and then replaces those that were refused. */
    private void fromCrowd(byte[] request) throws IOException {
        while (crowd.size() < CONNECTIONS) {
            crowd.add(new Client(api.port));
        }
        for (Client client : crowd) {
            client.send(request);
        }
        for (Iterator<Client> clients = crowd.iterator(); clients.hasNext(); ) {
            Client client = clients.next();
            if (count(client.receive()) == 503) {
                client.close();
                clients.remove();
            }
        }
    }

    /** A thousand each that stop in the head, in a small body or in a large one, or never read a reply of 1 MiB. */
    private List<Client> slowClients() throws IOException {
        String id;
        try (Client client = new Client(api.port)) {
            id = Json.mapper()
                    .readTree(client.call(JOBS, job((1 << 20) - 20)).body())
                    .path("id")
                    .asString();
        }
        List<Client> slow = new ArrayList<>();
        for (String start : List.of(
                Client.head("/v1/jobs/" + id, 0).repeat(8),
                "POST " + JOBS + " HTTP/1.1\r\nCookie: " + "x".repeat(7_000),
                Client.head(JOBS + "/batch", 16 << 20) + "[",
                Client.head(JOBS, 60 << 10) + "{")) {
            for (int i = 0; i < 1_000; i++) {
                Client client = new Client(api.port);
                slow.add(client);
                client.send(start.getBytes(US_ASCII));
            }
        }
        return slow;
    }

    private CompletableFuture<Void> largeAtOnce() {
        return CompletableFuture.allOf(IntStream.range(0, LARGE_AT_ONCE)
                .mapToObj(i -> CompletableFuture.runAsync(() -> send(large.get(i % large.size())), threads))
                .toArray(CompletableFuture<?>[]::new));
    }

    private void send(byte[] request) {
        try (Client client = new Client(api.port)) {
            client.send(request);
            count(client.receive());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private int count(Client.Reply reply) {
        expect(reply.status() == 202 || reply.status() == 503, "a request got " + reply.status());
        statuses.merge(reply.status(), 1, Integer::sum);
        return reply.status();
    }

    /** Prints the replies since the last row, and returns the heap. */
    private double report(String row, boolean accepts) throws IOException {
        Map<Measure, Double> held = api.sample();
        double heap = requireNonNull(held.get(Measure.HEAP));
        Table.row(
                row,
                String.format(Locale.ROOT, "%,d", statuses.getOrDefault(202, 0)),
                String.format(Locale.ROOT, "%,d", statuses.getOrDefault(503, 0)),
                Table.number(heap),
                Table.number(requireNonNull(held.get(Measure.BUFFERS))));
        expect(
                statuses.containsKey(202) == accepts,
                accepts ? "nothing was accepted" : "a job was accepted with no Redis");
        statuses.clear();
        return heap;
    }

    private void expect(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException(otherwise + "; see " + api.log);
        }
    }

    private static void close(List<Client> clients) throws IOException {
        for (Client client : clients) {
            client.close();
        }
        clients.clear();
    }

    private static String job(int payloadBytes) {
        return "{\"payload\":\"" + "x".repeat(payloadBytes) + "\"}\n";
    }

    private static byte[] batch(int jobs, int payloadBytes) {
        return Client.request(JOBS + "/batch", job(payloadBytes).repeat(jobs));
    }
}
