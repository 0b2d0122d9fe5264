package dev.windlass.jdbc;

import dev.windlass.Windlass;
import dev.windlass.error.InvalidInputException;
import dev.windlass.error.MissingKeyException;
import dev.windlass.error.StorageException;
import dev.windlass.error.WindlassException;
import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.util.Futures;
import dev.windlass.spi.JobForwarder;
import dev.windlass.spi.JobForwarder.ForwardedJob;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sends one queue's rows of an iteration to Redis, in order. Consecutive jobs share a call. It does not use the database. */
final class QueueForwarding {
    /** A row that Redis will not accept unless someone changes it. */
    record Refusal(OutboxRow row, RuntimeException error) {}

    /**
     * What became of the rows. Any other row is sent again later.
     *
     * @param acceptedJobs the jobs among {@code acceptedRows}
     * @param blocker why the queue cannot take more rows for now
     */
    record Result(
            String queue,
            List<OutboxRow> acceptedRows,
            List<ForwardedJob> acceptedJobs,
            List<Refusal> refusals,
            @Nullable WindlassException blocker) {}

    private final Windlass windlass;
    private final JobForwarder forwarder;
    private final String queue;
    private final List<OutboxRow> unsentRows = new ArrayList<>();
    private final List<ForwardedJob> unsentJobs = new ArrayList<>();
    private final List<OutboxRow> acceptedRows = new ArrayList<>();
    private final List<ForwardedJob> acceptedJobs = new ArrayList<>();
    private final List<Refusal> refusals = new ArrayList<>();
    private @Nullable WindlassException blocker;

    private QueueForwarding(Windlass windlass, String queue) {
        this.windlass = windlass;
        this.forwarder = windlass.runtime().forwarder();
        this.queue = queue;
    }

    static Result forwardRows(Windlass windlass, List<OutboxRow> rows) {
        QueueForwarding forwarding =
                new QueueForwarding(windlass, rows.getFirst().queue());
        for (OutboxRow row : rows) {
            if (!forwarding.forwardRow(row)) {
                break;
            }
        }
        forwarding.sendJobs();
        return new Result(
                forwarding.queue,
                forwarding.acceptedRows,
                forwarding.acceptedJobs,
                forwarding.refusals,
                forwarding.blocker);
    }

    /** Returns whether later rows may follow. */
    private boolean forwardRow(OutboxRow stored) {
        try {
            OutboxRow row = stored.decrypt(windlass.runtime().cipher());
            Optional<OutboxSignal> signal = OutboxSignal.fromRow(row);
            if (signal.isEmpty()) {
                unsentJobs.add(row.prepareJob(forwarder));
                unsentRows.add(row);
                return true;
            }
            // The signal may be for one of the jobs before it.
            if (!sendJobs()) {
                return false;
            }
            signal.get().sendTo(windlass.jobs());
            acceptedRows.add(row);
        } catch (MissingKeyException | StorageException e) {
            blocker = e;
            return false;
        } catch (WindlassException | DateTimeException | ValueCipher.CorruptValueException e) {
            refusals.add(new Refusal(stored, e));
        }
        return true;
    }

    /** Returns whether Redis has accepted all the unsent jobs. */
    private boolean sendJobs() {
        if (unsentJobs.isEmpty()) {
            return true;
        }
        JobForwarder.Result sent = sendOrReject(List.copyOf(unsentJobs));
        acceptedRows.addAll(unsentRows.subList(0, sent.acceptedCount()));
        acceptedJobs.addAll(unsentJobs.subList(0, sent.acceptedCount()));
        if (sent.rejection() instanceof InvalidInputException invalid) {
            refusals.add(new Refusal(unsentRows.get(sent.acceptedCount()), invalid));
        } else if (sent.rejection() != null) {
            blocker = sent.rejection();
        }
        unsentRows.clear();
        unsentJobs.clear();
        return sent.rejection() == null;
    }

    private JobForwarder.Result sendOrReject(List<ForwardedJob> jobs) {
        try {
            return Futures.join(forwarder.send(queue, jobs));
        } catch (StorageException e) {
            return new JobForwarder.Result(0, e);
        }
    }
}
