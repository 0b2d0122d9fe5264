package dev.windlass.bench.faults.check;

/**
 * A fault as it happened. Times are the journals' microseconds.
 *
 * @param victim the process, named as its journal is
 * @param to when it was lifted: for a kill when the process was gone, and for a failover when there was a new primary
 */
public record Strike(Fault fault, Role role, String victim, long from, long to) {
    public static String name(Role role, Fault fault) {
        return role.word() + ": " + fault;
    }

    public String name() {
        return name(role, fault);
    }

    boolean overlaps(long start, long end) {
        return from <= end && start <= to;
    }
}
