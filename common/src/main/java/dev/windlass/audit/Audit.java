package dev.windlass.audit;

import dev.windlass.job.Page;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The audit log: the latest 1,000 changes, from every interface. Enqueueing and running jobs are not changes. */
public interface Audit {
    /** The name under which this client's changes are recorded. */
    String actor();

    /** Records a change that has been applied. The change stands if Redis is unavailable, so that is only logged. */
    void record(String action, String target, String detail);

    /** The latest {@code limit} changes, newest first. */
    List<Change> latest(int limit);

    /** One page of changes, newest first. Changes made between two calls do not shift the second page. */
    Page<Change> list(int limit, @Nullable String cursor);
}
