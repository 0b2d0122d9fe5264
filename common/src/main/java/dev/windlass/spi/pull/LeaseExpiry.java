package dev.windlass.spi.pull;

/** What the expiry of a job's lease means. */
public enum LeaseExpiry {
    /** The worker is lost, which uses no attempt. The job's timeout applies. */
    LOSES_WORKER,

    /** The attempt has failed, and the next has no backoff, as with a visibility timeout. The job's timeout does not apply. */
    FAILS_ATTEMPT
}
