package dev.windlass.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windlass.ClientOptions;
import dev.windlass.Windlass;
import dev.windlass.job.NewJob;
import dev.windlass.localredis.TestRedis;
import dev.windlass.testing.Namespace;
import dev.windlass.worker.handler.Handler;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WorkerMetricsTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final MeterRegistry registry = new SimpleMeterRegistry();

    private double attempts(String outcome) {
        return registry.get("windlass.worker.attempts")
                .tags("queue", "mail", "outcome", outcome)
                .counter()
                .count();
    }

    @Test
    void attemptsAreCountedByOutcomeAndTimed() {
        Windlass windlass = namespace.connect();
        CountDownLatch release = new CountDownLatch(1);
        Handler<String> handler = (job, attempt) -> {
            switch (job) {
                case "fail" -> throw attempt.giveUp("no");
                case "snooze" -> throw attempt.snooze(ofHours(1));
                case "sleep" -> attempt.sleep("pause", ofHours(1));
                default -> release.await();
            }
        };
        Worker worker = namespace.closeLater(
                Worker.on(windlass).handle("mail", String.class, handler).start());
        namespace.closeLater(release::countDown);
        new WorkerMetrics(worker).bindTo(registry);

        windlass.enqueue(NewJob.of("mail", "fail"));
        windlass.enqueue(NewJob.of("mail", "snooze"));
        windlass.enqueue(NewJob.of("mail", "sleep"));
        windlass.enqueue(NewJob.of("mail", "wait").with(options -> options.timeout(ofMillis(20))));
        windlass.enqueue(NewJob.of("mail", "wait").with(options -> options.timeout(ofHours(1))));
        await().atMost(ofSeconds(60)).untilAsserted(() -> {
            assertThat(List.of(attempts("failed"), attempts("snoozed"))).containsOnly(1.0);
            assertThat(attempts("timed-out")).isPositive();
            assertThat(attempts("suspended")).isEqualTo(1);
            assertThat(registry.get("windlass.worker.running").gauge().value()).isEqualTo(1);
        });
        release.countDown();

        await().atMost(ofSeconds(60)).until(() -> attempts("succeeded") >= 1);
        assertThat(registry.get("windlass.worker.run").timer().totalTime(TimeUnit.MILLISECONDS))
                .isGreaterThanOrEqualTo(20);
        assertThat(registry.get("windlass.worker.wait").timer().count()).isGreaterThanOrEqualTo(3);
    }

    @Test
    void theLibrariesWorkWithoutMicrometerAndOpenTelemetry() throws Exception {
        String path = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !new File(entry).getName().matches("(micrometer|opentelemetry)-.*"))
                .collect(Collectors.joining(File.pathSeparator));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process bare = new ProcessBuilder(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        path,
                        Bare.class.getName(),
                        TestRedis.url(),
                        namespace.name())
                .redirectErrorStream(true)
                .start();
        namespace.closeLater(bare::destroyForcibly);

        assertThat(new String(bare.getInputStream().readAllBytes(), UTF_8)).contains("result 42", "meters false");
    }

    public static final class Bare {
        private Bare() {}

        public static void main(String[] args) throws Exception {
            // Frameworks reflect on the types that they manage.
            for (Class<?> type : List.of(Windlass.class, ClientOptions.class, Worker.class, WorkerBuilder.class)) {
                System.out.println(type.getDeclaredMethods().length + " methods");
            }
            System.out.println(
                    "meters " + (Bare.class.getResource("/io/micrometer/core/instrument/Meter.class") != null));
            try (Windlass windlass = Windlass.connect(
                            args[0], options -> options.namespace(args[1]).timeout(ofSeconds(30)));
                    Worker unused = Worker.on(windlass)
                            .handle("sums", Integer.class, (job, attempt) -> attempt.result(2 * job))
                            .start()) {
                String id = windlass.enqueue(NewJob.of("sums", 21)).id();
                System.out.println("result " + windlass.jobs().awaitResult(id, Integer.class, ofSeconds(60)));
            }
        }
    }
}
