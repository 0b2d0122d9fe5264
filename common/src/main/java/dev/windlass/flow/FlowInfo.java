package dev.windlass.flow;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.windlass.internal.json.JsonField;
import dev.windlass.job.JobState;
import dev.windlass.json.JsonText;
import dev.windlass.workflow.ChildCounts;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The current state of a flow.
 *
 * @param id the id of the flow's own job
 * @param state the state of that job
 * @param reason why the flow is dead or cancelled
 * @param nodes by name, with each node after all that it depends on
 */
public record FlowInfo(
        String id,
        String name,
        JobState state,
        Instant createdAt,
        @Nullable Instant finishedAt,
        @Nullable String reason,
        @Nullable String error,
        Map<String, Node> nodes) {

    /** The kinds of {@link FlowNode}. */
    public enum Kind {
        JOB,
        BATCH,
        SIGNAL;

        @JsonValue
        @Override
        public String toString() {
            return JsonField.word(this);
        }
    }

    /**
     * The current state of a node.
     *
     * @param jobId the id of a {@link Kind#JOB} node's job, once the node has started
     * @param open whether the node is a batch that still accepts jobs
     * @param result a job's result, a signal's value, or the counts of a batch that has ended
     */
    public record Node(
            Kind kind,
            NodeState state,
            List<String> after,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String queue,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String signal,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String jobId,

            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean open,
            ChildCounts counts,
            @Nullable JsonText result) {}
}
