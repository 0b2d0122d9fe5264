package dev.windlass.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.time.Duration.ofSeconds;

import dev.windlass.Windlass;
import dev.windlass.job.Job;
import dev.windlass.job.JobQueue;
import dev.windlass.worker.Worker;
import dev.windlass.worker.handler.Attempt;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Exports a million rows. A deploy stops its worker half-way, and the next worker goes on from the checkpoint. */
public final class ChunkedExport {
    private static final int ROWS = 1_000_000;
    private static final int CHUNK = 50_000;

    @JobQueue("export")
    record Export(String file) implements Job {}

    record Position(int rows, long bytes) {}

    /** Stands in for a database: gives the next chunk as CSV. */
    interface Table {
        String rowsAfter(int row) throws InterruptedException;
    }

    private ChunkedExport() {}

    public static void main(String[] args) throws Exception {
        Demo.run(ChunkedExport::run);
    }

    static void export(Table table, Export job, Attempt attempt, Consumer<String> say) throws Exception {
        Position done = attempt.lastCheckpoint(Position.class).orElse(new Position(0, 0));
        say.accept("Exporting from row " + done.rows());
        try (var file = FileChannel.open(Path.of(job.file()), WRITE)) {
            // What was written after the last checkpoint is about to be written again.
            file.truncate(done.bytes()).position(done.bytes());
            while (done.rows() < ROWS) {
                byte[] chunk = table.rowsAfter(done.rows()).getBytes(UTF_8);
                Channels.newOutputStream(file).write(chunk);
                file.force(false);
                done = new Position(done.rows() + CHUNK, file.position());
                attempt.checkpoint(done);
                attempt.progress(done.rows(), ROWS);
            }
        }
    }

    static void run(Windlass windlass, Consumer<String> say) throws Exception {
        Table table = after -> IntStream.rangeClosed(after + 1, after + CHUNK)
                .mapToObj(id -> id + ",customer " + id + "\n")
                .collect(Collectors.joining());
        var halfWay = new CountDownLatch(1);
        Table stalling = after -> {
            if (after == ROWS / 2) {
                halfWay.countDown();
                Thread.sleep(Demo.TIMEOUT.toMillis());
            }
            return table.rowsAfter(after);
        };
        Path file = Files.createTempFile("customers", ".csv");
        String id = windlass.enqueue(new Export(file.toString())).id();

        try (var old = worker(windlass, stalling, say)) {
            halfWay.await();
            say.accept("Deploying");
        }
        try (var next = worker(windlass, table, say)) {
            windlass.jobs().await(id, Demo.TIMEOUT);
        }

        try (Stream<String> lines = Files.lines(file)) {
            var ids = lines.mapToLong(line -> Long.parseLong(line.substring(0, line.indexOf(','))))
                    .summaryStatistics();
            say.accept("The file has " + ids.getCount() + " rows, whose ids add up to " + ids.getSum());
        } finally {
            Files.delete(file);
        }
    }

    private static Worker worker(Windlass windlass, Table table, Consumer<String> say) {
        return Worker.on(windlass)
                .shutdownGrace(ofSeconds(1))
                .handle(Export.class, (job, attempt) -> export(table, job, attempt, say))
                .start();
    }
}
