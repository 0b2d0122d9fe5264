package dev.windlass.workflow;

/** How many children a batch has, and how many of them have ended in each state. */
public record ChildCounts(long total, long succeeded, long dead, long cancelled) {
    public static final ChildCounts NONE = new ChildCounts(0, 0, 0, 0);

    public long unfinished() {
        return total - succeeded - dead - cancelled;
    }

    /** The dead and cancelled children. */
    public long failed() {
        return dead + cancelled;
    }

    public long getCount(ChildState state) {
        return switch (state) {
            case UNFINISHED -> unfinished();
            case SUCCEEDED -> succeeded;
            case DEAD -> dead;
            case CANCELLED -> cancelled;
        };
    }
}
