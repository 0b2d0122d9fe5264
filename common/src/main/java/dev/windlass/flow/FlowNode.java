package dev.windlass.flow;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.text.Strings;
import dev.windlass.job.JobOption;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One node of a {@link Flow}. */
public sealed interface FlowNode {
    NodeOptions options();

    /** One job. */
    record Single(NewJob job, NodeOptions options) implements FlowNode {}

    /**
     * Any number of jobs of one queue, which run in parallel.
     *
     * @param queue null only if the batch is closed and empty
     * @param jobDefaults the options of each job that does not set them itself
     * @param open whether more jobs can be added until the batch is closed
     */
    record Batch(@Nullable String queue, List<NewJob> jobs, JobOptions jobDefaults, boolean open, NodeOptions options)
            implements FlowNode {
        public Batch {
            jobs = List.copyOf(jobs);
            if (queue != null) {
                Validation.name("queue", queue);
            } else if (open || !jobs.isEmpty()) {
                throw new InvalidInputException("queue", "is required");
            }
            checkQueue(queue, jobs);
            for (JobOption key : List.of(JobOption.IDEMPOTENCY_KEY, JobOption.UNIQUE_KEY)) {
                if (jobDefaults.asMap().containsKey(key)) {
                    throw new InvalidInputException(
                            key.jsonName(), "would be shared by all jobs of the batch; set it on each job");
                }
            }
            if (open && options.resultsField() != null) {
                throw new InvalidInputException(
                        "resultsField", "is not supported on an open batch; put the data in the jobs that you add");
            }
        }

        /**
         * Returns {@code members} with {@link #jobDefaults()} applied.
         *
         * @throws InvalidInputException if a job has another queue than the batch
         */
        public List<NewJob> applyDefaults(List<NewJob> members) {
            checkQueue(queue, members);
            if (jobDefaults.isEmpty()) {
                return members;
            }
            JsonNode defaults = jobDefaults.toJson();
            return members.stream()
                    .map(job -> job.with(options -> mergeOptions(options, defaults)))
                    .toList();
        }

        private JobOptions mergeOptions(JobOptions own, JsonNode defaults) {
            Map<JobOption, Object> ownValues = own.asMap();
            boolean hasStartTime = own.delay() != null || own.runAt() != null;
            JobOptions merged = own;
            for (JobOption option : jobDefaults.asMap().keySet()) {
                boolean isStartTime = option == JobOption.DELAY || option == JobOption.RUN_AT;
                if (!(isStartTime ? hasStartTime : ownValues.containsKey(option))) {
                    merged = merged.withJson(option, defaults.get(option.jsonName()));
                }
            }
            return merged;
        }

        private static void checkQueue(@Nullable String queue, List<NewJob> jobs) {
            for (int index = 0; index < jobs.size(); index++) {
                if (!jobs.get(index).queue().equals(queue)) {
                    throw new InvalidInputException(
                            "jobs[" + index + "]",
                            "expected a job of the batch's queue \"" + queue + "\", got one of "
                                    + Strings.quote(jobs.get(index).queue()) + "; use one node for each queue");
                }
            }
        }
    }

    /**
     * A wait for a signal that is sent to the flow's job. The signal's value is the node's result.
     *
     * @param timeout counted from the start of the node; null to wait indefinitely
     */
    record Signal(String signal, @Nullable Duration timeout, NodeOptions options) implements FlowNode {
        public Signal {
            Validation.name("signal", signal);
            timeout = timeout == null ? null : Durations.positive("timeout", timeout);
            if (options.resultsField() != null) {
                throw new InvalidInputException("resultsField", "needs a payload, and a signal node has none");
            }
            if (options.compensation() != null) {
                throw new InvalidInputException("compensate", "undoes a job, and a signal node has none");
            }
        }
    }
}
