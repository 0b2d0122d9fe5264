package dev.windlass.bench.faults.check;

/** What the run does to a process or to Redis. */
public enum Fault {
    KILL("SIGKILL"),
    FREEZE("SIGSTOP"),
    ROLL_OUT("SIGTERM roll-out"),
    PARTITION("partition"),
    DROP_REPLIES("dropped replies"),
    SKEW_CLOCK("clock ten minutes off"),
    RESTART("SIGKILL and restart"),
    AWAY("away for two minutes"),
    FULL("full"),
    RESHARD("resharding"),
    KILL_PRIMARY("failover by SIGKILL"),
    KILL_PRIMARY_AHEAD("failover by SIGKILL, replica a second behind"),
    FREEZE_PRIMARY("failover by SIGSTOP"),
    DEMOTE_PRIMARY("failover on request");

    private final String words;

    Fault(String words) {
        this.words = words;
    }

    /** Whether it can cost a worker its lease. */
    boolean losesWorker() {
        return this == KILL || this == FREEZE || this == PARTITION;
    }

    /** Whether Redis can forget what it has not replicated, which includes claims and successes. */
    boolean failsOver() {
        return this == KILL_PRIMARY || this == KILL_PRIMARY_AHEAD || this == FREEZE_PRIMARY || this == DEMOTE_PRIMARY;
    }

    /** Whether nothing can recover until the run lifts it. */
    boolean lastsUntilLifted() {
        return this == RESTART || this == AWAY || this == FULL || this == RESHARD;
    }

    @Override
    public String toString() {
        return words;
    }
}
