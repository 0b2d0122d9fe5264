package dev.windlass.bench.faults;

import dev.windlass.bench.Commands;
import dev.windlass.bench.Jdk;
import dev.windlass.bench.faults.check.Role;
import dev.windlass.bench.faults.handlers.Handlers;
import dev.windlass.bench.faults.handlers.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The queue under test. Both take the same requests, write the same journals, and say alike that they have started. */
enum Product {
    WINDLASS {
        @Override
        void install(Path directory) throws IOException {
            // A copy, since a build rewrites the jar in place.
            Files.copy(Path.of("cli/target/windlass.jar"), directory.resolve("windlass.jar"));
            Files.writeString(directory.resolve("windlass.yaml"), configuration());
            Path plugin = Files.createDirectory(directory.resolve("plugins")).resolve("handlers.jar");
            List<String> jar =
                    new ArrayList<>(List.of(Jdk.HOME.resolve("bin/jar").toString(), "cf", plugin.toString()));
            for (String part : List.of(Handlers.class.getPackageName().replace('.', '/'), "META-INF/services")) {
                jar.addAll(List.of("-C", "bench/target/classes", part));
            }
            Commands.output(jar, Map.of());
        }

        @Override
        List<String> command(Role role, String url) {
            if (role == Role.PULL_WORKER) {
                return List.of(
                        "node",
                        Path.of("bench/peers/pull-worker.mjs").toAbsolutePath().toString(),
                        url);
            }
            String own = role == Role.API ? " --port 0" : role == Role.WORKER ? " --plugins plugins" : "";
            String line = "-Xmx192m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -jar windlass.jar "
                    + role.word() + " --config windlass.yaml --redis " + url + own;
            return Jdk.createJavaCommand(List.of(line.split(" ")));
        }
    },

    BULLMQ {
        @Override
        List<String> command(Role role, String url) {
            return List.of(
                    "node", Path.of("bench/peers/faults.mjs").toAbsolutePath().toString(), role.word(), url);
        }
    };

    /** Puts what its processes need into the directory in which they will run. */
    void install(Path directory) throws IOException {}

    /** {@code url} is that of the APIs for a pull worker, and otherwise that of Redis. */
    abstract List<String> command(Role role, String url);

    /** All else has its default, the lease and {@code --min-replicas} included. */
    private static String configuration() {
        StringBuilder file = new StringBuilder("""
                queues:
                  retried: {backoff: [500ms]}
                  ordered: {backoff: [200ms], groupOrdered: true}
                  once: {maxAttempts: 1}
                  signal-sender: {backoff: [500ms], maxAttempts: 100}
                schedules:
                """);
        for (int n = 0; n < Kind.SCHEDULES; n++) {
            file.append("  s%d: {queue: tick, payload: {n: %d}, cron: \"* * * * * *\", missed: all, overlap: %s}\n"
                    .formatted(n, n, n % 2 == 0 ? "allow" : "wait"));
        }
        return file.toString();
    }
}
