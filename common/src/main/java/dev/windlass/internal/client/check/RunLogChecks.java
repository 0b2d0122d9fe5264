package dev.windlass.internal.client.check;

import dev.windlass.check.Finding;
import dev.windlass.check.Severity;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.workflow.RunLogStore;
import dev.windlass.queue.QueueInfo;
import java.time.Duration;
import java.util.List;

/** Finds queues whose finished jobs accumulate in Redis because nothing writes them to the run log. */
final class RunLogChecks {
    private static final Duration MAX_DELAY = Duration.ofMinutes(5);

    private RunLogChecks() {}

    static List<Finding> checkBacklogs(ScriptExecutor redis, List<QueueInfo> queues) {
        List<String> names = queues.stream()
                .filter(queue -> queue.settings().runLog())
                .map(QueueInfo::name)
                .toList();
        return new RunLogStore(redis)
                .listBacklogs(names).stream()
                        .filter(backlog -> backlog.since().plus(MAX_DELAY).isBefore(redis.now()))
                        .map(backlog -> QueueChecks.createFinding(
                                Finding.Kind.RUN_LOG_STALLED,
                                Severity.CRITICAL,
                                backlog.queue(),
                                "Its finished jobs have not been written to the run log for over five minutes, and accumulate in Redis.",
                                "Start a run log writer. If one runs, its log says why it cannot write."))
                        .toList();
    }
}
