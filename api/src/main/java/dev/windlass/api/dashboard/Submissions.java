package dev.windlass.api.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.api.problem.Problem;
import dev.windlass.error.PartialBatchException;
import dev.windlass.error.StorageException;
import dev.windlass.error.WindlassException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.util.Ids;
import dev.windlass.spi.Markers;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies each form submission once, whichever API processes receive its copies. */
final class Submissions {
    static final String ID_FIELD = "submission";

    private static final Logger LOG = LoggerFactory.getLogger(Submissions.class);
    private static final Duration RETENTION = Duration.ofHours(12);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(50);
    private static final String PENDING = "";

    private final Markers markers;
    private final Duration pendingTimeout;

    /** A duplicate waits up to {@code pendingTimeout} for the result of the original. */
    Submissions(Markers markers, Duration pendingTimeout) {
        this.markers = markers;
        this.pendingTimeout = pendingTimeout;
    }

    /** Runs {@code change}, or returns its stored result if the same form was already posted with the same values. */
    FormResult applyOnce(PageRequest page, Supplier<FormResult> change) {
        if (page.getValue(ID_FIELD).isEmpty()) {
            return change.get();
        }
        return applyOnce(
                Ids.digest(page.url().toString().getBytes(UTF_8), page.request().body()), change);
    }

    FormResult applyOnce(String digest, Supplier<FormResult> change) {
        String key = "submission:" + digest;
        long deadline = System.nanoTime() + pendingTimeout.toNanos();
        do {
            Optional<String> stored = markers.putIfAbsent(key, PENDING, RETENTION);
            if (stored.isEmpty()) {
                return applyAndStore(key, change);
            }
            if (!stored.get().equals(PENDING)) {
                return Json.mapper().readValue(stored.get(), FormResult.class);
            }
            LockSupport.parkNanos(POLL_INTERVAL.toNanos());
        } while (System.nanoTime() - deadline < 0);
        throw new Problem(
                409,
                "this form was already submitted, and the outcome is unknown; check whether the change was applied"
                        + " before you submit it again");
    }

    private FormResult applyAndStore(String key, Supplier<FormResult> change) {
        FormResult result;
        try {
            result = change.get();
        } catch (WindlassException | Problem e) {
            boolean possiblyApplied = e instanceof PartialBatchException
                    || (e instanceof StorageException storage && storage.outcomeUnknown());
            if (!possiblyApplied) {
                updateMarker(() -> markers.remove(key));
            }
            throw e;
        }
        updateMarker(() -> markers.put(key, Json.text(result), RETENTION));
        return result;
    }

    /** A failure must not replace the change's own outcome. The marker stays pending, which still blocks duplicates. */
    private static void updateMarker(Runnable update) {
        try {
            update.run();
        } catch (StorageException e) {
            LOG.warn("Could not store the outcome of a form submission: {}", e.getMessage());
        }
    }
}
