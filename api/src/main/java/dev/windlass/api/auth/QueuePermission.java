package dev.windlass.api.auth;

import dev.windlass.api.problem.Problem;
import dev.windlass.flow.Flow;
import dev.windlass.internal.text.Strings;
import dev.windlass.spi.worker.JobId;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** The queues on which a principal has one role. Each check returns its argument, or throws a 403 {@link Problem}. */
public final class QueuePermission {
    private final Role role;
    private final List<Glob> globs;
    private final boolean restricted;

    QueuePermission(Role role, List<Glob> globs) {
        this.role = role;
        this.globs = globs;
        this.restricted = !globs.contains(Glob.ALL);
    }

    /** Whether the permission excludes some queues. */
    public boolean isRestricted() {
        return restricted;
    }

    /** No pattern includes the queue of flows, because a job there can enqueue on any queue. See {@link AuthorizedFlows}. */
    public boolean allows(String queue) {
        return !restricted || (!queue.equals(Flow.QUEUE) && globs.stream().anyMatch(glob -> glob.matches(queue)));
    }

    boolean allowsAll(Collection<String> queues) {
        return queues.stream().allMatch(this::allows);
    }

    /** Reads the queue from the id, so the result does not reveal whether the job exists. */
    public boolean allowsJob(String id) {
        return allows(JobId.parse(id).queue());
    }

    public String checkQueue(String queue) {
        if (!allows(queue)) {
            throw createForbidden("and " + Strings.quote(queue) + " is not one of them");
        }
        return queue;
    }

    /** Reads the queue from the id, so the result does not reveal whether the job exists. */
    public String checkJob(String id) {
        checkQueue(JobId.parse(id).queue());
        return id;
    }

    /** Checks the queues of a stored {@code resource}. The request did not name them, so the error does not either. */
    void checkResource(String resource, Collection<String> queues) {
        if (!allowsAll(queues)) {
            throw createForbidden("and " + resource + " involves another queue");
        }
    }

    /** For data that cannot be filtered by queue. */
    public void checkAllQueues() {
        if (restricted) {
            throw createForbidden("and this call covers every queue");
        }
    }

    private Problem createForbidden(String reason) {
        String patterns = globs.stream().map(Glob::pattern).collect(Collectors.joining(", "));
        return new Problem(403, "this token has the role " + role + " only on the queues " + patterns + ", " + reason);
    }
}
