package dev.windlass.bench.soak;

import static java.time.Duration.ofMillis;

import dev.windlass.Windlass;
import dev.windlass.json.JsonText;
import dev.windlass.worker.WorkerBuilder;
import dev.windlass.worker.WorkerPlugin;
import dev.windlass.worker.handler.Attempt;

/** The soak's plug-in. Its jar holds this one class, so it has no nested ones. */
public final class SoakHandlers implements WorkerPlugin {
    @Override
    public void register(WorkerBuilder worker, Windlass windlass) {
        worker.handle("plain", JsonText.class, (job, attempt) -> attempt.result(job))
                .handle("steps", JsonText.class, (job, attempt) -> inSteps(attempt))
                .handle("flaky", JsonText.class, (job, attempt) -> failUntil(2, attempt))
                .handle("doomed", JsonText.class, (job, attempt) -> failUntil(Integer.MAX_VALUE, attempt))
                .handle("hangs", JsonText.class, (job, attempt) -> Thread.sleep(60_000))
                .handle("narrow", JsonText.class, (job, attempt) -> Thread.sleep(100))
                .handle("refused", JsonText.class, (job, attempt) -> {
                    throw attempt.giveUp("no account for job " + attempt.jobId());
                });
    }

    private static void inSteps(Attempt attempt) throws Exception {
        attempt.log(attempt.step("first", String.class, attempt::jobId));
        attempt.progress(1, 2);
        if (attempt.lastCheckpoint(Long.class).isEmpty()) {
            attempt.checkpoint(1L);
            throw attempt.snooze(ofMillis(200));
        }
    }

    private static void failUntil(int number, Attempt attempt) {
        if (attempt.number() < number) {
            throw new IllegalStateException("job " + attempt.jobId() + " failed");
        }
    }
}
