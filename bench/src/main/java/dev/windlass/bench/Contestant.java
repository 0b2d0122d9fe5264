package dev.windlass.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.windlass.bench.contestant.Request;
import dev.windlass.bench.contestant.Response;
import dev.windlass.internal.json.Json;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.List;

/** A library under test: its process and its servers. */
final class Contestant implements AutoCloseable {

    /** A response, with the Redis CPU time and memory that its request used. Both are NaN without Redis. */
    record Measurement(double seconds, double value, double redisSeconds, double redisBytes) {}

    private final Library library;
    private final Backend backend;
    private final List<String> command;
    private final Process process;
    private final PrintStream requests;
    private boolean warm;

    private Contestant(Library library, Backend backend, List<String> command) {
        this.library = library;
        this.backend = backend;
        this.command = command;
        try {
            process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        requests = new PrintStream(process.getOutputStream(), true, UTF_8);
    }

    /** Starts {@code script} of {@code bench/peers}, which takes the name of the {@link Library} and the URL. */
    static Contestant startNode(Library library, Backend backend, String script) {
        return startNode(library, backend, script, backend.url());
    }

    static Contestant startNode(Library library, Backend backend, String script, String url) {
        return new Contestant(library, backend, List.of("node", "bench/peers/" + script, library.name(), url));
    }

    static Contestant startJava(Library library, Backend backend, Class<?> mainClass, String... jvmOptions) {
        return new Contestant(library, backend, Jdk.createMainCommand(List.of(jvmOptions), mainClass, backend.url()));
    }

    Library library() {
        return library;
    }

    Backend backend() {
        return backend;
    }

    /** Returns the {@link System#nanoTime} at which a warm-up that starts now ends. Windlass's Node worker calls a JVM. */
    long startWarmUp(Settings settings) {
        double seconds = warm || (command.getFirst().equals("node") && library != Library.WINDLASS)
                ? settings.warmUpSeconds()
                : settings.jvmWarmUpSeconds();
        warm = true;
        return System.nanoTime() + (long) (seconds * 1e9);
    }

    Measurement send(Record request) {
        double cpuSeconds = readRedisCpuSeconds();
        double memoryBytes = backend.readRedisStatistic("used_memory");
        requests.println(Json.text(request));
        try {
            String line = requireNonNull(process.inputReader(UTF_8).readLine(), library + " exited without a response");
            Response response = Json.mapper().readValue(line, Response.class);
            if (request instanceof Request sent && sent.operation() == Request.Operation.ENQUEUE_BULK) {
                backend.analyzeTables();
            }
            return new Measurement(
                    response.seconds(),
                    response.value(),
                    readRedisCpuSeconds() - cpuSeconds,
                    backend.readRedisStatistic("used_memory") - memoryBytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends the request to a second process on the same servers, which handles no other request. */
    Measurement sendToNewProcess(Record request) {
        Contestant copy = new Contestant(library, backend, command);
        try {
            return copy.send(request);
        } finally {
            copy.stopProcess();
        }
    }

    void clearBackend() {
        backend.clear();
    }

    private double readRedisCpuSeconds() {
        return backend.readRedisStatistic("used_cpu_sys") + backend.readRedisStatistic("used_cpu_user");
    }

    private void stopProcess() {
        requests.close();
        process.onExit().join();
    }

    @Override
    public void close() {
        stopProcess();
        backend.close();
    }
}
