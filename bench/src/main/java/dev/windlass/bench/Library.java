package dev.windlass.bench;

/** What a contestant runs. The constants are in the order of a table's columns. */
enum Library {
    BULLMQ("BullMQ"),
    BEE_QUEUE("Bee-Queue"),
    GRAPHILE_WORKER("Graphile Worker"),
    DBOS("DBOS"),
    REDISSON("Redisson"),
    JOBRUNR("JobRunr"),
    WINDLASS("Windlass"),
    /** The upper bound of a queue on Redis, and not a job system. */
    STREAMS("Redis Streams");

    private final String displayName;

    Library(String displayName) {
        this.displayName = displayName;
    }

    boolean isPeer() {
        return this != WINDLASS && this != STREAMS;
    }

    boolean usesPostgres() {
        return this == GRAPHILE_WORKER || this == DBOS || this == JOBRUNR;
    }

    @Override
    public String toString() {
        return displayName;
    }
}
