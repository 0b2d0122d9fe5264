package dev.windlass.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.job.Job;
import dev.windlass.job.JobQueue;
import dev.windlass.localredis.TestRedis;
import dev.windlass.worker.handler.Attempt;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** A worker in a JVM of its own, for tests to kill, freeze and signal. It says on standard output what its handlers do. */
final class ChildWorker implements AutoCloseable {
    /** A dozen JVMs that start together on a busy machine can take over a minute. */
    static final Duration START_UP = Duration.ofMinutes(4);

    enum Does {
        A_LITTLE,
        HALT,
        WAIT_FOR_STOP,
        WAIT_FOR_WORD,
        HALF_OF_TEN_CHUNKS
    }

    @JobQueue("mail")
    record Task(Does does) implements Job {}

    private final Process process;
    private final Set<String> said = ConcurrentHashMap.newKeySet();

    ChildWorker(String namespace, Duration lease) throws IOException {
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Xmx128m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ChildWorker.class.getName(),
                        TestRedis.url(),
                        namespace,
                        lease.toString())
                .redirectErrorStream(true)
                .start();
        new Thread(() -> process.inputReader(UTF_8).lines().forEach(said::add)).start();
    }

    boolean said(String line) {
        return said.contains(line);
    }

    void awaitSaying(String line) {
        Rig.awaitWithTimeout()
                .atMost(START_UP)
                .untilAsserted(() -> assertThat(said).contains(line));
    }

    void sayTheWord() throws IOException {
        process.getOutputStream().write('\n');
        process.getOutputStream().flush();
    }

    void signal(String name) throws Exception {
        Process kill = new ProcessBuilder("/bin/sh", "-c", "kill -" + name + " " + process.pid()).start();
        assertThat(kill.waitFor()).isZero();
    }

    boolean endsWithin(Duration time) throws InterruptedException {
        return process.waitFor(time.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }

    public static void main(String[] args) {
        CountDownLatch word = new CountDownLatch(1);
        Thread listener = new Thread(() -> {
            new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(line -> word.countDown());
            // The test's JVM has gone.
            Runtime.getRuntime().halt(1);
        });
        listener.setDaemon(true);
        listener.start();
        try (Windlass windlass =
                Windlass.connect(args[0], o -> o.namespace(args[1]).timeout(ofSeconds(30)))) {
            Worker.on(windlass)
                    .lease(Duration.parse(args[2]))
                    .shutdownGrace(Rig.TIMEOUT)
                    .handle(Task.class, (task, attempt) -> run(task, attempt, word), o -> o.concurrency(20))
                    .run();
        }
    }

    private static void run(Task task, Attempt attempt, CountDownLatch word) throws InterruptedException {
        System.out.println("started");
        switch (task.does()) {
            case A_LITTLE -> Thread.sleep(20);
            case HALT -> Runtime.getRuntime().halt(1);
            case WAIT_FOR_WORD -> word.await();
            case WAIT_FOR_STOP -> {
                try {
                    Rig.hang();
                } catch (InterruptedException stopped) {
                    System.out.println("stopped");
                    attempt.result("late");
                    attempt.checkpoint("late");
                }
            }
            case HALF_OF_TEN_CHUNKS -> {
                IntStream.rangeClosed(1, 5).forEach(attempt::checkpoint);
                System.out.println("half-way");
                Rig.hang();
            }
        }
    }
}
