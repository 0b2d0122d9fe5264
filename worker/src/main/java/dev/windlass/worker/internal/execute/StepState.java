package dev.windlass.worker.internal.execute;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.TooLargeException;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.text.Strings;
import dev.windlass.json.JsonText;
import dev.windlass.spi.worker.AttemptStateStore;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An attempt's steps and checkpoint: those that earlier attempts saved, and its own. */
final class StepState {

    private final Map<String, JsonText> steps;
    private final Set<String> usedNames = new HashSet<>();
    private @Nullable JsonText checkpoint;

    StepState(AttemptStateStore.Saved saved) {
        steps = new HashMap<>(saved.steps());
        checkpoint = saved.checkpoint();
    }

    /** The step's saved value, or null if the step has not completed. */
    synchronized @Nullable JsonText beginStep(String name) {
        Validation.key("step", name);
        // In a loop, one name would silently give every iteration the first iteration's result.
        if (usedNames.contains(name)) {
            throw new InvalidInputException(
                    "step", Strings.quote(name) + " is used twice in one attempt; give each step its own name");
        }
        JsonText value = steps.get(name);
        if (value == null && steps.size() >= AttemptStateStore.MAX_STEPS) {
            throw new InvalidInputException(
                    "step", "a job has at most " + AttemptStateStore.MAX_STEPS + " steps; use a checkpoint");
        }
        if (value != null) {
            usedNames.add(name);
        }
        return value;
    }

    synchronized void finishStep(String name, JsonText value) {
        long bytes =
                steps.values().stream().mapToLong(step -> step.bytes().length).sum();
        if (bytes + PayloadCodec.checkSize("step", value.bytes()).length > AttemptStateStore.MAX_TOTAL_STEP_BYTES) {
            throw new TooLargeException("step", "a job's steps keep at most 16 MiB in all; store the data elsewhere");
        }
        usedNames.add(name);
        steps.put(name, value);
    }

    synchronized @Nullable JsonText getCheckpoint() {
        return checkpoint;
    }

    synchronized void setCheckpoint(JsonText value) {
        PayloadCodec.checkSize("checkpoint", value.bytes());
        checkpoint = value;
    }
}
