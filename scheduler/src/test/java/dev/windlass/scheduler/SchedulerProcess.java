package dev.windlass.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.schedule.SchedulerInfo;
import java.io.IOException;
import java.nio.file.Path;

/** A scheduler in a JVM of its own, for tests that freeze or kill one. */
final class SchedulerProcess implements AutoCloseable {
    private final Process process;

    SchedulerProcess(String url, String namespace) throws IOException {
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SchedulerProcess.class.getName(),
                        url,
                        namespace)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    public static void main(String[] args) {
        Scheduler.on(Windlass.connect(args[0], options -> options.namespace(args[1])))
                .run();
    }

    boolean leads(SchedulerInfo info) {
        return info.alive() && info.leader().startsWith("scheduler-" + process.pid() + "-");
    }

    void signal(String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
