package dev.windlass.flow;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.text.Strings;
import dev.windlass.job.Job;
import dev.windlass.job.NewJob;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * When a node starts, what it receives, and how it is undone. It is immutable. Begin with {@link Flow#after} or
 * {@link #NONE}.
 *
 * @param after the names of the nodes that must end first
 * @param resultsField the payload field that receives the results of {@code after}, by node name
 */
public record NodeOptions(
        List<String> after,
        RunOn runOn,
        @Nullable String resultsField,
        @Nullable Compensation compensation) {
    /** A node that starts with the flow. */
    public static final NodeOptions NONE = new NodeOptions(List.of(), RunOn.SUCCESS, null, null);

    /**
     * The job that undoes a node.
     *
     * @param resultsField the payload field that receives the node's own result, under the node's name
     */
    public record Compensation(NewJob job, @Nullable String resultsField) {
        public Compensation {
            checkResultsField(resultsField);
        }
    }

    public NodeOptions {
        after = List.copyOf(after);
        Set<String> names = new HashSet<>();
        for (String name : after) {
            if (!names.add(name)) {
                throw new InvalidInputException("after", "lists " + Strings.quote(name) + " twice; remove one");
            }
        }
        checkResultsField(resultsField);
    }

    public NodeOptions runOn(RunOn condition) {
        return new NodeOptions(after, condition, resultsField, compensation);
    }

    /** Sets {@code field} of the node's payload to the results of {@link #after()}: a signal's value, a batch's counts. */
    public NodeOptions resultsField(String field) {
        return new NodeOptions(after, runOn, field, compensation);
    }

    /** Enqueues {@code job} if the node has succeeded, and the flow then dies or is cancelled. */
    public NodeOptions compensate(Job job) {
        return new NodeOptions(after, runOn, resultsField, new Compensation(NewJob.of(job), null));
    }

    /** As {@link #compensate(Job)}, and sets {@code field} of the job's payload to the node's result, by node name. */
    public NodeOptions compensate(Job job, String field) {
        return new NodeOptions(after, runOn, resultsField, new Compensation(NewJob.of(job), field));
    }

    private static void checkResultsField(@Nullable String field) {
        if (field != null) {
            Validation.key("resultsField", field);
        }
    }
}
