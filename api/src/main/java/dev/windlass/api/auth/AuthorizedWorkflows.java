package dev.windlass.api.auth;

import dev.windlass.Windlass;
import dev.windlass.job.Page;
import dev.windlass.job.Signal;
import dev.windlass.job.Signalled;
import dev.windlass.workflow.ChildInfo;
import dev.windlass.workflow.ChildState;
import dev.windlass.workflow.WorkflowInfo;
import org.jspecify.annotations.Nullable;

/** The workflow operations on permitted jobs. What a job has recorded of its children counts as the job's own data. */
public final class AuthorizedWorkflows {
    private final Windlass windlass;
    private final AuthorizedFlows flows;

    AuthorizedWorkflows(Windlass windlass, QueuePermission permission) {
        this.windlass = windlass;
        this.flows = new AuthorizedFlows(windlass, permission);
    }

    public WorkflowInfo get(String id) {
        return windlass.workflows().get(flows.checkJob(id));
    }

    public Page<ChildInfo> listChildren(
            String id, @Nullable String name, @Nullable ChildState state, int limit, @Nullable String cursor) {
        return windlass.workflows().listChildren(flows.checkJob(id), name, state, limit, cursor);
    }

    public Signalled signal(String id, Signal signal) {
        return windlass.jobs().signal(flows.checkJob(id), signal);
    }

    public void restart(String id) {
        windlass.dlq().restart(flows.checkJob(id));
    }
}
