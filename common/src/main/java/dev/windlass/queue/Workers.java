package dev.windlass.queue;

import java.util.List;

/** The live workers. A worker is removed when it shuts down or its heartbeat expires. */
public interface Workers {
    /** Every live worker, by id. */
    List<WorkerInfo> list();
}
