package dev.windlass.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.cli.config.Config;
import dev.windlass.cli.config.QueueConfig;
import dev.windlass.cli.config.Resources;
import dev.windlass.job.JobInfo;
import dev.windlass.testing.Namespace;
import dev.windlass.worker.Worker;
import dev.windlass.worker.WorkerBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Runs the example's own file and script, with a stand-in for {@code pg_dump}. */
class BackupTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    @TempDir
    Path directory;

    private JobInfo backUpWith(String pgDump) throws IOException {
        Path program = Files.writeString(directory.resolve("pg_dump"), "#!/bin/sh\n" + pgDump + "\n");
        assertThat(program.toFile().setExecutable(true)).isTrue();
        // The file's paths start at the repository's root, and tests run one level below it.
        String yaml = Files.readString(Path.of("backup/windlass.yaml")).replace("examples/backup/", "backup/");
        Config config = Config.load(
                Files.writeString(directory.resolve("windlass.yaml"), yaml),
                Map.of(
                        "DATABASE_URL",
                        "postgresql://localhost/shop",
                        "BACKUP_DIR",
                        directory.resolve("dumps").toString(),
                        "PATH",
                        directory + ":" + System.getenv("PATH")));
        Windlass windlass = namespace.connect();
        config.schedules().forEach(windlass::schedule);
        QueueConfig queue = config.queues().get("backup");
        windlass.queues().apply("backup", queue.settings().get().maxAttempts(1), null);
        WorkerBuilder worker = Worker.on(windlass);
        queue.handler().orElseThrow().get().bind(worker, "backup", namespace.closeLater(new Resources()));
        namespace.closeLater(worker.start());

        Instant tick = Instant.parse("2025-03-01T00:00:00Z");
        String id = windlass.schedules()
                .backfill("nightly-backup", tick, tick)
                .get(0)
                .id();
        return windlass.jobs().await(id, Demo.TIMEOUT).orElseThrow();
    }

    @Test
    void aDumpIsNamedForItsNight() throws IOException {
        JobInfo job = backUpWith("echo \"$@\"");

        assertThat(job.result().text()).endsWith("/dumps/2025-03-01.dump\"");
        assertThat(directory.resolve("dumps/2025-03-01.dump"))
                .hasContent("--format=custom --dbname=postgresql://localhost/shop");
    }

    @Test
    void aDumpThatFailsPartWayIsNotTakenForABackup() throws IOException {
        JobInfo job = backUpWith("echo half; echo 'connection lost' >&2; exit 1");

        assertThat(job.error()).contains("connection lost");
        assertThat(directory.resolve("dumps/2025-03-01.dump")).doesNotExist();
    }
}
