package dev.windlass.bench;

import static java.util.Objects.requireNonNull;

import dev.windlass.bench.sqs.SqsConnection;
import dev.windlass.bench.sqs.SqsTrial;
import dev.windlass.bench.sqs.SqsTrial.Phase;
import dev.windlass.internal.json.JsonField;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.localredis.Loopback;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** SQS send, receive and delete on Windlass and on ElasticMQ, each in a JVM of its own. */
record SqsSuite(Settings settings) {
    private static final Path PEER_DIRECTORY = Path.of("bench/peers/elasticmq");
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);
    private static final int WARM_UP_RUNS = 4;

    void run() throws Exception {
        String peerClassPath = resolvePeerClassPath();
        int windlassPort = Loopback.freePort();
        int elasticMqPort = Loopback.freePort();
        List<Process> servers = new ArrayList<>();
        try (LocalRedis redis = LocalRedis.builder().start()) {
            try {
                servers.add(startJava(
                        "-jar",
                        "cli/target/windlass.jar",
                        "--redis",
                        redis.url(),
                        "api",
                        "--host",
                        "127.0.0.1",
                        "--port",
                        "" + windlassPort));
                servers.add(startJava("-cp", peerClassPath, PEER_DIRECTORY + "/ElasticMq.java", "" + elasticMqPort));
                awaitListening(windlassPort);
                awaitListening(elasticMqPort);
                Table.start(
                        "SQS messages per second, on " + SqsTrial.CONNECTION_COUNT + " connections",
                        List.of("", "Windlass", "ElasticMQ", "Ratio"));
                compareServers(windlassPort, elasticMqPort, settings.scaleCount(40_000), 1);
                compareServers(windlassPort, elasticMqPort, settings.scaleCount(10_000), 10);
            } finally {
                servers.forEach(Process::destroyForcibly);
            }
        }
    }

    private static String resolvePeerClassPath() throws IOException {
        Commands.output(
                List.of(
                        "mvn",
                        "-q",
                        "-f",
                        PEER_DIRECTORY.toString(),
                        "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath",
                        "-Dmdep.outputFile=target/classpath"),
                Map.of());
        return Files.readString(PEER_DIRECTORY.resolve("target/classpath"));
    }

    private static Process startJava(String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(Jdk.createJavaCommand(List.of(arguments)))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().keySet().removeIf(variable -> variable.startsWith("WINDLASS_"));
        builder.environment().put("WINDLASS_TOKENS", "admin:" + SqsConnection.SECRET);
        return builder.start();
    }

    private static void awaitListening(int port) throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(START_TIMEOUT);
        while (true) {
            try {
                new SqsConnection(port).close();
                return;
            } catch (ConnectException e) {
                if (Instant.now().isAfter(deadline)) {
                    throw e;
                }
                Thread.sleep(200);
            }
        }
    }

    /** Alternates between the servers, and prints the median of the timed runs. */
    private void compareServers(int windlassPort, int elasticMqPort, int requestCount, int batchSize) throws Exception {
        int messageCount = requestCount * batchSize;
        List<Map<Phase, Double>> windlassRuns = new ArrayList<>();
        List<Map<Phase, Double>> elasticMqRuns = new ArrayList<>();
        for (int run = 0; run < WARM_UP_RUNS + settings.runs(); run++) {
            windlassRuns.add(new SqsTrial(windlassPort, messageCount, batchSize).run());
            elasticMqRuns.add(new SqsTrial(elasticMqPort, messageCount, batchSize).run());
        }
        for (Phase phase : Phase.values()) {
            double windlassRate = messageCount / computeMedianSeconds(windlassRuns, phase);
            double elasticMqRate = messageCount / computeMedianSeconds(elasticMqRuns, phase);
            Table.row(
                    JsonField.word(phase) + ", " + batchSize + " per request",
                    Table.number(windlassRate),
                    Table.number(elasticMqRate),
                    Table.number(windlassRate / elasticMqRate) + "×");
        }
    }

    private double computeMedianSeconds(List<Map<Phase, Double>> runs, Phase phase) {
        return runs.stream()
                .skip(WARM_UP_RUNS)
                .mapToDouble(run -> requireNonNull(run.get(phase)))
                .sorted()
                .toArray()[settings.runs() / 2];
    }
}
