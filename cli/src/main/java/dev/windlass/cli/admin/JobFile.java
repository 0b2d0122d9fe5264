package dev.windlass.cli.admin;

import dev.windlass.cli.output.Progress;
import dev.windlass.cli.output.Terminal;
import dev.windlass.error.ConflictException;
import dev.windlass.error.InvalidInputException;
import dev.windlass.error.PartialBatchException;
import dev.windlass.error.StorageException;
import dev.windlass.error.WindlassException;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.spi.ClientRuntime;
import dev.windlass.spi.JobReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Enqueues the jobs of a file in bounded memory and two passes: the first validates every job, and the second sends. */
final class JobFile {
    private static final int MAX_BATCH_JOBS = 5000;
    private static final int MAX_BATCH_BYTES = 4 << 20;
    private static final Pattern INDEXED_FIELD = Pattern.compile("\\[(\\d+)]\\.?(.*)");

    /** Jobs that are sent together, and each job's position in the file. */
    private record Batch(List<NewJob> jobs, List<Long> positions) {}

    private final ClientRuntime runtime;
    private final JsonValueFile file;
    private final String queue;
    private final JobOptions options;
    private final boolean full;
    private @Nullable String exportedQueue;
    private long jobCount;
    private long batchedCount;
    private long storedCount;

    /** With {@code full}, a value is a job as the HTTP API takes it; otherwise it is a payload, and has {@code options}. */
    JobFile(ClientRuntime runtime, JsonValueFile file, String queue, JobOptions options, boolean full) {
        this.runtime = runtime;
        this.file = file;
        this.queue = queue;
        this.options = options;
        this.full = full;
    }

    static void validateFlags(JobOptions options, boolean full) {
        if (full && !options.isEmpty()) {
            throw new InvalidInputException("full", "takes each job's options from its line; leave the others out");
        }
        if (options.uniqueKey() != null) {
            throw new InvalidInputException(
                    "uniqueKey", "would make all the lines one job; give each its own with --full");
        }
    }

    /** The first pass, which writes nothing to Redis. Returns the job count. */
    long validateJobs() throws IOException {
        JsonValueFile.Cursor cursor = file.openCursor();
        try {
            for (byte[] json = cursor.readNext(); json != null; json = cursor.readNext()) {
                runtime.validateJob(parseJob(json, ++jobCount));
            }
        } catch (InvalidInputException e) {
            String problem = String.valueOf(e.getMessage())
                    .replaceFirst("(?s)^(not valid JSON) at line 1,(.*)", "$1 at$2; each line holds one whole value");
            throw new InvalidInputException(
                    file.describePosition(cursor.getPosition()), problem + ". Nothing was enqueued");
        }
        return jobCount;
    }

    /** The second pass, which parses a batch while Redis stores the previous batch. Returns the duplicate count. */
    long enqueueJobs(Terminal terminal, Consumer<Enqueued> onEnqueued) throws IOException {
        JsonValueFile.Cursor cursor = file.openCursor();
        Progress progress = new Progress(terminal);
        long duplicateCount = 0;
        for (Batch batch = readBatch(cursor); !batch.jobs().isEmpty(); ) {
            CompletableFuture<List<Enqueued>> response = runtime.enqueueAll(batch.jobs());
            Batch nextBatch = readBatch(cursor);
            List<Enqueued> accepted = awaitResponse(response, batch);
            if (storedCount == 0) {
                EnqueueCommand.warn(accepted.getFirst(), terminal);
            }
            storedCount += accepted.size();
            duplicateCount += accepted.stream().filter(Enqueued::duplicate).count();
            accepted.forEach(onEnqueued);
            progress.tell("Enqueued " + storedCount + " of " + jobCount);
            batch = nextBatch;
        }
        return duplicateCount;
    }

    /** An alternative second pass, for jobs that go to an open batch. */
    void forEachBatch(Consumer<List<NewJob>> sender) throws IOException {
        JsonValueFile.Cursor cursor = file.openCursor();
        for (Batch batch = readBatch(cursor); !batch.jobs().isEmpty(); batch = readBatch(cursor)) {
            sender.accept(batch.jobs());
        }
    }

    private NewJob parseJob(byte[] json, long jobNumber) {
        String key = options.idempotencyKey();
        JobOptions numberedOptions = key == null ? options : options.idempotencyKey(key + ":" + jobNumber);
        Optional<ExportedJob> exported = ExportedJob.parse(json);
        if (exported.isPresent()) {
            requireSingleExportedQueue(exported.get().getQueue());
            return new NewJob(queue, exported.get().getPayload(), exported.get().mergeOptions(numberedOptions));
        }
        return full ? JobReader.one(queue, json) : new NewJob(queue, JsonText.parse(json), numberedOptions);
    }

    /** A queue holds one kind of job, so its handler would misread the jobs of a second queue. */
    private void requireSingleExportedQueue(String name) {
        if (exportedQueue != null && !exportedQueue.equals(name)) {
            throw new InvalidInputException(
                    "",
                    "the export has jobs of the queues " + Strings.quote(exportedQueue) + " and " + Strings.quote(name)
                            + "; export one queue at a time, with --queue");
        }
        exportedQueue = name;
    }

    private Batch readBatch(JsonValueFile.Cursor cursor) throws IOException {
        Batch batch = new Batch(new ArrayList<>(), new ArrayList<>());
        for (int byteCount = 0; batch.jobs().size() < MAX_BATCH_JOBS && byteCount < MAX_BATCH_BYTES; ) {
            byte[] json = cursor.readNext();
            if (json == null) {
                break;
            }
            batch.jobs().add(parseJob(json, ++batchedCount));
            batch.positions().add(cursor.getPosition());
            byteCount += json.length;
        }
        return batch;
    }

    private List<Enqueued> awaitResponse(CompletableFuture<List<Enqueued>> response, Batch batch) {
        try {
            return Futures.join(response);
        } catch (PartialBatchException e) {
            throw describeFailure(e.reason(), batch, e.acceptedIds().size());
        } catch (WindlassException e) {
            throw describeFailure(e, batch, 0);
        }
    }

    /** Names the first position that was not stored, so that the rest can be sent without repeating a job. */
    private WindlassException describeFailure(WindlassException cause, Batch batch, int acceptedCount) {
        String message = String.valueOf(cause.getMessage());
        if (cause instanceof InvalidInputException invalid) {
            Matcher field = INDEXED_FIELD.matcher(invalid.field());
            if (field.matches()) {
                message = file.describePosition(batch.positions().get(Integer.parseInt(field.group(1)))) + ": "
                        + field.group(2) + ": " + invalid.problem();
            }
            if (storedCount + acceptedCount == 0) {
                return new InvalidInputException("", message + ". Nothing was enqueued");
            }
        }
        boolean outcomeUnknown = cause instanceof StorageException failure && failure.outcomeUnknown();
        return new ConflictException(message + ". " + (storedCount + acceptedCount) + " of " + jobCount
                + " jobs were enqueued: those before "
                + file.describePosition(batch.positions().get(acceptedCount))
                + (outcomeUnknown ? ", and perhaps up to " + (batch.jobs().size() - acceptedCount) + " more" : ""));
    }
}
