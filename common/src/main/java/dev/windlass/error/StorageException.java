package dev.windlass.error;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Redis was unreachable, full, or otherwise unable to take the call. It is never a job's fault. */
public final class StorageException extends WindlassException {
    private final String trouble;
    private final boolean outcomeUnknown;
    private final boolean permanent;
    private final List<String> jobIds;

    /** Trouble that may pass, with a call that was certainly not applied. */
    public StorageException(String trouble, @Nullable Throwable cause) {
        this(trouble, false, false, List.of(), cause);
    }

    private StorageException(
            String trouble, boolean outcomeUnknown, boolean permanent, List<String> jobIds, @Nullable Throwable cause) {
        super(outcomeUnknown ? trouble + "; the outcome is unknown" : trouble, cause);
        this.trouble = trouble;
        this.outcomeUnknown = outcomeUnknown;
        this.permanent = permanent;
        this.jobIds = List.copyOf(jobIds);
    }

    /** Whether Redis may have applied the call. If false, it certainly did not. */
    public boolean outcomeUnknown() {
        return outcomeUnknown;
    }

    /** Whether it will last until someone changes a password, a setting or a version. */
    public boolean permanent() {
        return permanent;
    }

    /** For an enqueue whose outcome is unknown, the ids that its jobs have if they were stored. */
    public List<String> jobIds() {
        return jobIds;
    }

    public StorageException withOutcomeUnknown(boolean unknown) {
        return new StorageException(trouble, unknown, permanent, List.of(), getCause());
    }

    public StorageException withJobIds(List<String> ids) {
        return new StorageException(trouble, outcomeUnknown, permanent, ids, getCause());
    }

    public StorageException asPermanent() {
        return new StorageException(trouble, outcomeUnknown, true, jobIds, getCause());
    }
}
