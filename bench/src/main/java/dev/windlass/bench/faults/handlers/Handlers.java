package dev.windlass.bench.faults.handlers;

import dev.windlass.Windlass;
import dev.windlass.bench.faults.handlers.Journal.Ending;
import dev.windlass.worker.WorkerBuilder;
import dev.windlass.worker.WorkerPlugin;
import dev.windlass.worker.handler.Attempt;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Handles every {@link Kind}, and journals each attempt. */
public final class Handlers implements WorkerPlugin {
    /** The variable that names the journal's file. */
    public static final String JOURNAL = "FAULTS_JOURNAL";

    /** The variable that names a file which exists while the process is cut off from the network. */
    public static final String PARTITION = "FAULTS_PARTITION";

    /**
     * The payload of every job.
     *
     * @param n the job's number, or for a tick its schedule's
     * @param flowId the job to which a {@link Kind#SIGNAL_SENDER} sends its signal
     */
    public record Payload(long n, @Nullable String flowId) {}

    private final Path partition = Path.of(System.getenv(PARTITION));
    private final Journal journal;

    public Handlers() {
        try {
            journal = new Journal(System.getenv(JOURNAL));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void register(WorkerBuilder worker, Windlass windlass) {
        for (Kind kind : Kind.values()) {
            if (kind != Kind.PULLED && kind != Kind.DECLARED_FLOW) {
                worker.handle(kind.queue(), Payload.class, (job, attempt) -> handle(kind, job, attempt, windlass));
            }
        }
    }

    private void handle(Kind kind, Payload job, Attempt attempt, Windlass windlass)
            throws IOException, InterruptedException {
        long number = attempt.scheduledFor()
                .map(time -> Kind.tick(time.toEpochSecond(), job.n()))
                .orElse(job.n());
        long serial = journal.start(kind, number, attempt.jobId());
        Ending ending = Ending.FAILED;
        try {
            work(kind, number, attempt);
            if (job.flowId() != null) {
                FlowHandlers.sendSignal(windlass, job.flowId());
            }
            ending = Ending.SUCCEEDED;
        } finally {
            journal.end(serial, attempt.stopRequested() ? Ending.STOPPED : ending);
        }
        // The journal has a success, since the continuation has done all that it should.
        if (kind == Kind.CONTINUATION && FlowPlan.ofKey(number).fails()) {
            throw attempt.giveUp("the flow fails");
        }
    }

    private void work(Kind kind, long number, Attempt attempt) throws InterruptedException {
        switch (kind) {
            case SLOW -> {
                // It hangs in a partition, as a call over the network would, so the worker has to stop it.
                do {
                    Thread.sleep(1000);
                } while (Files.exists(partition));
            }
            case CODED_FLOW -> FlowHandlers.runFlow(new FlowPlan(kind, number), attempt);
            case ONCE -> Thread.sleep(200);
            case ORDERED -> Thread.sleep(10);
            default -> {}
        }
        if (attempt.number() == 1 && (kind == Kind.RETRIED || (kind == Kind.ORDERED && number % 41 == 0))) {
            throw attempt.fail("the first attempt fails", null);
        }
    }
}
