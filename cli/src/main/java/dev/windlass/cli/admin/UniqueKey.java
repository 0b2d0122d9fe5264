package dev.windlass.cli.admin;

import dev.windlass.Windlass;
import dev.windlass.error.InvalidInputException;
import dev.windlass.error.NotFoundException;
import dev.windlass.internal.text.Strings;
import dev.windlass.job.JobInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Names a job by the unique key that it holds. */
final class UniqueKey {
    @Option(names = "--unique-key", paramLabel = "KEY", description = "The unfinished job that has this key.")
    @Nullable
    String key;

    @Option(names = "--queue", paramLabel = "QUEUE", description = "Its queue, if several have the key.")
    @Nullable
    String queue;

    /** The job that either this or the id names. */
    String or(@Nullable String id, Windlass windlass) {
        if (id != null && key == null) {
            return id;
        }
        if (id == null && key != null) {
            return holder(windlass, queue, key);
        }
        throw new InvalidInputException("", "name the job either by its id or by --unique-key");
    }

    /** The id of the one job that holds the key, in the queue or else in any. */
    static String holder(Windlass windlass, @Nullable String queue, String key) {
        List<String> queues = queue == null ? windlass.queues().names() : List.of(queue);
        List<JobInfo> holders = queues.stream()
                .flatMap(name -> windlass.jobs().withUniqueKey(name, key).stream())
                .toList();
        if (holders.isEmpty()) {
            throw new NotFoundException("no unfinished job has the unique key " + Strings.quote(key));
        }
        if (holders.size() > 1) {
            throw new InvalidInputException(
                    "uniqueKey",
                    "is held in the queues "
                            + holders.stream().map(JobInfo::queue).toList() + "; add --queue");
        }
        return holders.get(0).id();
    }
}
