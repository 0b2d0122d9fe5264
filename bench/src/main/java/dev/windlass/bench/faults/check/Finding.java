package dev.windlass.bench.faults.check;

/** What the checker counts. */
public enum Finding {
    ACCEPTED("Jobs accepted", false),
    REFUSED("Jobs refused", false),
    UNKNOWN("Jobs with an unknown outcome", false),
    TICKS("Ticks due", false),
    LOST("Accepted jobs lost", true),
    UNASKED("Jobs run though refused or never sent", true),
    EARLY("Jobs or ticks started early", true),
    REPEATED("Jobs run again, with a fault to explain it", false),
    REPEATED_SUCCESS("... after they had succeeded", false),
    REPEATED_OUT_OF_ORDER("... after a later job of their ordered group", false),
    REPEATED_TICK("... that were a tick's job", false),
    REPEATED_UNEXPLAINED("Jobs run again, unexplained", true),
    OVERLAP("Overlapping attempts, in a freeze or a failover", false),
    OVERLAP_UNEXPLAINED("Overlapping attempts, unexplained", true),
    OVERTAKEN("Ordered jobs started before their turn", true),
    ONCE_DEAD("Single-attempt jobs dead-lettered by a fault", false),
    ONCE_REPEATED("Single-attempt jobs started twice", true),
    TICK_DOUBLED("Ticks doubled", true),
    TICK_DROPPED("Ticks dropped", true),
    PULLED_ACROSS_API_KILL("Pulled jobs between claim and report when an API was killed", false),
    FLOWS_ACCEPTED("Flows accepted", false),
    COMPENSATIONS("Compensations run", false),
    FLOW_STUCK("Flows stuck before their continuation", true),
    FLOW_UNFINISHED("Flows unfinished at the end", true),
    FLOW_CONTINUED_EARLY("Flows continued early", true),
    FLOW_CONTINUED_TWICE("Flows that created a child or continuation twice", true),
    COMPENSATION_LOST("Compensations lost", true),
    COMPENSATION_DOUBLED("Compensations doubled", true),
    COMPENSATION_UNEXPECTED("Compensations of a flow that had not failed", true),
    RESTARTED_LATE("Killed workers' jobs restarted late", true),
    RECOVERED_LATE("Faults with a late recovery", true),
    CRASHED("Processes that crashed or stopped badly", true);

    private final String words;
    private final boolean violation;

    Finding(String words, boolean violation) {
        this.words = words;
        this.violation = violation;
    }

    public boolean violation() {
        return violation;
    }

    @Override
    public String toString() {
        return words;
    }
}
