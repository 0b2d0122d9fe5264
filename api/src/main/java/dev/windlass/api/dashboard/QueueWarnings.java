package dev.windlass.api.dashboard;

import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.internal.text.Strings;
import dev.windlass.queue.WorkerInfo;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Detects a mistyped queue name in a schedule or a subscription. */
final class QueueWarnings {
    private QueueWarnings() {}

    /** Returns a warning that names each of {@code queues} that has no worker, or null if all have one. */
    static @Nullable String describeUnserved(AuthorizedClient client, List<String> queues) {
        Set<String> served = client.monitoring().workers().stream()
                .flatMap(worker -> worker.queues().stream())
                .map(WorkerInfo.Load::name)
                .collect(Collectors.toSet());
        List<String> known = client.queues().names();
        String warning = queues.stream()
                .filter(queue -> !served.contains(queue))
                .map(queue -> "No worker serves the queue " + Strings.quote(queue) + suggestName(queue, known))
                .collect(Collectors.joining(" "));
        return warning.isEmpty() ? null : warning;
    }

    private static String suggestName(String queue, List<String> known) {
        List<String> others = known.stream().filter(name -> !name.equals(queue)).toList();
        return Strings.nearest(queue, others)
                .map(name -> "; did you mean " + Strings.quote(name) + "?")
                .orElse(".");
    }
}
