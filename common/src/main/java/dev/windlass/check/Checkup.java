package dev.windlass.check;

import dev.windlass.queue.QueueInfo;
import java.util.List;

/** Runs the checks that yield findings. It stores nothing, and costs at most four Redis calls for each queue. */
public interface Checkup {
    /** The current findings, most severe first, with a test write. If Redis does not respond, that is the only finding. */
    List<Finding> findings();

    /** As {@link #findings()}, for a caller that has just read every queue. It makes no test write. */
    List<Finding> findings(List<QueueInfo> allQueues);

    /** Only the findings of one queue and its schedules, most severe first. A Redis failure is thrown. */
    List<Finding> findingsOf(QueueInfo queue);
}
