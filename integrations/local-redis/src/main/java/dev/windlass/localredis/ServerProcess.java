package dev.windlass.localredis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One run of a server, from its launch to its exit. */
final class ServerProcess {
    /** Waits on a pipe that closes when this JVM ends, however it ends, and then stops the server. */
    private static final String GUARD = "read line; kill -TERM $0; kill -CONT $0";

    private final Process process;
    private final Path log;
    private volatile boolean frozen;

    private ServerProcess(Process process, Path log) {
        this.process = process;
        this.log = log;
    }

    /** Launches the server and waits until it is ready for commands. */
    static ServerProcess start(Programs programs, List<String> command, Path directory) throws IOException {
        Path log = directory.resolve("redis.log");
        Process process = detached(programs, command)
                .directory(directory.toFile())
                .redirectOutput(log.toFile())
                .start();
        var server = new ServerProcess(process, log);
        try {
            Process guard = detached(programs, List.of("/bin/sh", "-c", GUARD, Long.toString(process.pid())))
                    .redirectOutput(Redirect.DISCARD)
                    .start();
            // The handle only signals. Process.destroy would also close the pipe, and so set the guard off.
            process.onExit().thenRun(() -> guard.toHandle().destroyForcibly());
            server.awaitReady();
            return server;
        } catch (IOException | RuntimeException e) {
            server.kill();
            throw e;
        }
    }

    private static ProcessBuilder detached(Programs programs, List<String> command) {
        return new ProcessBuilder(Stream.concat(programs.ownProcessGroup().stream(), command.stream())
                        .toList())
                .redirectErrorStream(true);
    }

    /** Trusts only the log: an answer on the port could come from another server that took it first. */
    private void awaitReady() {
        try {
            Wait.until("it was ready", () -> {
                if (!process.isAlive()) {
                    throw new IllegalStateException("it exited with status " + process.exitValue());
                }
                String text = readLog();
                return text.contains("Ready to accept connections") || text.contains("Sentinel ID is");
            });
        } catch (IllegalStateException e) {
            List<String> lines = readLog().lines().toList();
            String end = String.join("\n", lines.subList(Math.max(0, lines.size() - 10), lines.size()));
            throw new IllegalStateException("Redis did not start: " + e.getMessage() + ". Its log ends:\n" + end, e);
        }
    }

    private String readLog() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    long pid() {
        return process.pid();
    }

    boolean responsive() {
        return process.isAlive() && !frozen;
    }

    void stop() {
        process.destroy();
        thaw();
        // A server may refuse to stop, as when it cannot save or is in an endless script.
        process.onExit().completeOnTimeout(process, 20, TimeUnit.SECONDS).join();
        kill();
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    void freeze() {
        if (!process.isAlive()) {
            throw new IllegalStateException("Redis is not running: restart it before freezing it");
        }
        signal("STOP");
        frozen = true;
    }

    void thaw() {
        if (frozen && process.isAlive()) {
            signal("CONT");
        }
        frozen = false;
    }

    private void signal(String name) {
        try {
            new ProcessBuilder("/bin/sh", "-c", "kill -" + name + " " + pid())
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException("could not send SIG" + name + " to Redis", e);
        }
    }
}
