package dev.windlass.job;

/** What an enqueue does when an unfinished job has its unique key. */
public enum OnDuplicate {
    /** Returns that job. */
    KEEP,
    /** Swaps that job's payload and options if it has not started; if it has, one successor waits behind it. */
    REPLACE
}
