package dev.windlass.bench.faults.check;

import java.util.Locale;

/** What a fault strikes. */
public enum Role {
    WORKER,
    PULL_WORKER,
    API,
    SCHEDULER,
    REDIS;

    /** Its command, and its name in reports. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
