package dev.windlass.error;

import org.jspecify.annotations.Nullable;

/** The job, queue, schedule or subscription that a call names does not exist. */
public final class NotFoundException extends WindlassException {
    private final String problem;

    public NotFoundException(String message) {
        this(message, null);
    }

    /** Suggests the nearest name that does exist, if there is one. */
    public NotFoundException(String problem, @Nullable String nearest) {
        super(nearest == null ? problem : problem + "; did you mean \"" + nearest + "\"?", null);
        this.problem = problem;
    }

    /** The message without its suggestion, for a reader who may not know every name. */
    public String problem() {
        return problem;
    }
}
