package dev.windlass.examples;

import static java.time.Duration.ofMillis;

import dev.windlass.Windlass;
import dev.windlass.job.Enqueued;
import dev.windlass.job.Job;
import dev.windlass.job.JobQueue;
import dev.windlass.job.NewJob;
import dev.windlass.queue.Rate;
import dev.windlass.worker.Worker;
import dev.windlass.worker.handler.Handler;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Fetches pages from an API that allows five calls in 300 ms, however many workers there are, and obeys its 429. */
public final class ApiSync {
    @JobQueue("sync-page")
    record SyncPage(String account, int page) implements Job {}

    /** Stands in for the API, which turns one call away. */
    static final class Api {
        private final AtomicInteger calls = new AtomicInteger();

        int fetch(String account, int page) {
            return calls.incrementAndGet() == 8 ? 429 : 200;
        }
    }

    private ApiSync() {}

    public static void main(String[] args) throws Exception {
        Demo.run(ApiSync::run);
    }

    static void run(Windlass windlass, Consumer<String> say) {
        var api = new Api();
        Handler<SyncPage> sync = (job, attempt) -> {
            if (api.fetch(job.account(), job.page()) == 429) {
                say.accept("Told to slow down for " + job.account());
                // Only this account waits, and the job uses no attempt.
                throw attempt.throttle(ofMillis(400));
            }
            say.accept("Synced page " + job.page() + " of " + job.account());
        };
        var allowed = new Rate(5, ofMillis(300));

        // Accounts are groups, which take turns: the small one does not wait for all of the large one.
        List<Enqueued> jobs = new ArrayList<>(windlass.enqueueAll(pages("large", 12)));
        jobs.addAll(windlass.enqueueAll(pages("small", 3)));

        try (var worker = Worker.on(windlass)
                .handle(SyncPage.class, sync, o -> o.settings(s -> s.rateLimit(allowed)))
                .start()) {
            jobs.forEach(job -> windlass.jobs().await(job.id(), Demo.TIMEOUT));
        }
    }

    private static List<NewJob> pages(String account, int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(page -> new SyncPage(account, page).with(o -> o.group(account)))
                .toList();
    }
}
