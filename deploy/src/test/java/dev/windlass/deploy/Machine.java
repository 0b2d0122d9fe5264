package dev.windlass.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windlass.fixtures.Prerequisites;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.localredis.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs a deployment's services as plain processes. It changes only what a container or a host of its own would have given
 * them: paths go under a temporary directory, ports become free ones, and Redis and Java are the tests' own.
 */
final class Machine implements AutoCloseable {
    static final List<String> ROLES = List.of("api", "scheduler", "worker");

    private static final String JAVA = System.getProperty("java.home") + "/bin/java";
    private static final Pattern PORT = Pattern.compile("\\b808\\d\\b");

    final LocalRedis redis;
    private final Path root;
    private final List<Running> running = new ArrayList<>();
    private final Set<Integer> given = new HashSet<>();

    Machine(Path root, LocalRedis.Builder redis) throws IOException {
        this.root = root;
        for (List<String> copy : Image.of("Dockerfile").all("COPY")) {
            if (copy.get(0).equals("--from=build")) {
                copy(Path.of(copy.get(1).replace("/src/", "../")), copy.get(2));
            }
        }
        this.redis = redis.start();
    }

    /** Maps an absolute path of the deployment, alone or as the value of a JVM option, to this machine. */
    String local(String word) {
        return word.replaceFirst(
                "^(-XX:\\w+=)?(?=/(opt/windlass|etc/windlass|src)\\b)",
                "$1" + Matcher.quoteReplacement(root.toString()));
    }

    /** Runs the Dockerfile's training command. The JVM must then accept the cache, since later it would fall back silently. */
    void createAotCache() throws Exception {
        Image image = Image.of("Dockerfile");
        runJava(image.all("RUN").stream()
                .filter(words -> words.getFirst().equals("java"))
                .findFirst()
                .orElseThrow());
        List<String> command = new ArrayList<>(image.command(List.of("--version")));
        command.add(command.indexOf("-jar"), "-XX:AOTMode=on");
        runJava(command.subList(command.indexOf("java"), command.size()));
    }

    private void runJava(List<String> command) throws Exception {
        Process process = new ProcessBuilder(Stream.concat(
                                Stream.of(JAVA, "-XX:TieredStopAtLevel=1"),
                                command.stream().skip(1).map(this::local))
                        .toList())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as("%s%n%s", command, output).isZero();
    }

    void copy(Path file, String path) throws IOException {
        Path target = Path.of(local(path));
        Files.createDirectories(target.getParent());
        Files.copy(file, target, StandardCopyOption.REPLACE_EXISTING);
    }

    /** Returns once every probe of every service passes. */
    void start(List<Service> services) throws IOException {
        for (Service service : services) {
            running.add(new Running(service));
        }
        running.forEach(Running::awaitHealthy);
    }

    List<Running> role(String role) {
        return running.stream().filter(one -> one.service.role().equals(role)).toList();
    }

    /** Sends SIGTERM to all, which must then end well and in time. */
    void stop() throws Exception {
        running.forEach(one -> one.process.toHandle().destroy());
        for (Running one : running) {
            assertThat(one.process.waitFor(one.service.stopPeriod().toSeconds(), TimeUnit.SECONDS))
                    .isTrue();
            assertThat(one.process.exitValue()).as(Files.readString(one.log)).isZero();
        }
    }

    @Override
    public void close() {
        for (Running one : running) {
            one.process.descendants().forEach(ProcessHandle::destroyForcibly);
            one.process.destroyForcibly().onExit().join();
        }
        redis.close();
    }

    private int freePort() {
        int port = Loopback.freePort();
        return given.add(port) ? port : freePort();
    }

    final class Running {
        final Service service;
        private final Map<String, String> ports = new HashMap<>();
        private final Path log;
        private final Process process;

        private Running(Service service) throws IOException {
            this.service = service;
            this.log = Files.createTempFile(root, service.role(), ".log");
            List<String> command = service.command();
            if (command.get(0).equals("tini")
                    && Prerequisites.findProgram("tini").isEmpty()) {
                command = command.subList(command.indexOf("--") + 1, command.size());
            }
            ProcessBuilder builder = builder(command).redirectOutput(log.toFile());
            service.environment().forEach((name, value) -> builder.environment().put(name, here(value)));
            // It halves the time that a role takes to start.
            builder.environment().put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
            this.process = builder.start();
        }

        /** What a command prints, when it is run beside the service. */
        String run(String... command) throws Exception {
            Process run = builder(List.of(command)).start();
            String output = new String(run.getInputStream().readAllBytes(), UTF_8);
            assertThat(run.waitFor())
                    .as("%s%n%s%n%s", List.of(command), output, Files.readString(log))
                    .isZero();
            return output;
        }

        private void awaitHealthy() {
            for (List<String> probe : service.probes()) {
                await().atMost(ofSeconds(100))
                        .pollDelay(ofMillis(0))
                        .pollInterval(ofMillis(200))
                        .failFast(() -> assertThat(process.isAlive())
                                .as(Files.readString(log))
                                .isTrue())
                        .untilAsserted(() -> run(probe.toArray(String[]::new)));
            }
        }

        private ProcessBuilder builder(List<String> command) {
            ProcessBuilder builder = new ProcessBuilder(
                            command.stream().map(this::here).toList())
                    .directory(root.toFile())
                    .redirectErrorStream(true);
            builder.environment().keySet().retainAll(Set.of("PATH"));
            return builder;
        }

        private String here(String word) {
            if (word.matches("(/usr/bin/)?java")) {
                return JAVA;
            }
            return local(PORT.matcher(word)
                    .replaceAll(port -> ports.computeIfAbsent(port.group(), unused -> "" + freePort()))
                    .replace("redis:6379", "127.0.0.1:" + redis.port()));
        }
    }
}
