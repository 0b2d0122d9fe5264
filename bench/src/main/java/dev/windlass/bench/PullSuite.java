package dev.windlass.bench;

import static dev.windlass.bench.Library.BULLMQ;
import static dev.windlass.bench.Library.WINDLASS;
import static dev.windlass.bench.contestant.Request.Operation.ENQUEUE_BULK;
import static dev.windlass.bench.contestant.Request.Operation.RUN;
import static dev.windlass.bench.contestant.Request.Operation.SERVE;
import static dev.windlass.bench.contestant.Request.STANDARD;

import dev.windlass.bench.Backend.Durability;
import dev.windlass.bench.contestant.Request;
import dev.windlass.bench.contestant.WindlassContestant;
import java.util.List;

/** Two workers in Node: {@code examples/pull/worker.mjs} through an API process, and BullMQ's directly on Redis. */
final class PullSuite {
    private static final List<Library> LIBRARIES = List.of(BULLMQ, WINDLASS);

    private PullSuite() {}

    static void run(Settings settings) {
        ComparisonTable table = new ComparisonTable("Workers in Node", settings, LIBRARIES);
        try (var api = Contestant.startJava(
                        WINDLASS, Backend.start(WINDLASS, Durability.NONE), WindlassContestant.class);
                var workers = new Contestants(settings, library -> startWorker(library, api))) {
            for (int concurrency : List.of(100, 10)) {
                String name = "Run a backlog, concurrency " + concurrency + ", jobs/s";
                Request request = STANDARD.withConcurrency(concurrency);
                Trial trial = (worker, jobCount) -> {
                    (worker.library() == WINDLASS ? api : worker).send(request.withOperation(ENQUEUE_BULK, jobCount));
                    return Trial.of(request, RUN).run(worker, jobCount);
                };
                if (settings.includesRow(name)) {
                    var results = trial.measureRates(workers.select(LIBRARIES), settings, Trial.JobCountRange.STANDARD);
                    table.printRow(name, ComparisonTable.Goal.MAX, Trial.Result.toValues(results));
                }
            }
        }
    }

    private static Contestant startWorker(Library library, Contestant api) {
        if (library != WINDLASS) {
            return Contestant.startNode(library, Backend.start(library, Durability.NONE), "contestant.mjs");
        }
        int port = (int) api.send(STANDARD.withOperation(SERVE, 0)).value();
        return Contestant.startNode(library, api.backend(), "contestant.mjs", "http://127.0.0.1:" + port);
    }
}
