package dev.windlass.queue;

import dev.windlass.error.ConflictException;
import dev.windlass.error.NotFoundException;
import java.util.List;
import java.util.SortedMap;

/**
 * Reads and changes single groups of a queue. A group needs no creation: any name is a group, with or without jobs. Reading,
 * pausing or resuming a group of an unknown queue throws a {@link NotFoundException}.
 */
public interface Groups {
    /** The most groups of one queue that can have settings of their own. One more is a {@link ConflictException}. */
    int MAX_CONFIGURED_GROUPS = 10_000;

    /** The most groups of one queue whose settings can come from {@link #declare} and {@link #apply}. */
    int MAX_DECLARED_GROUPS = 2_000;

    /** The largest {@code limit} of {@link #listBusiest} and {@link #listOpenCircuits}. */
    int MAX_LIMIT = 100;

    GroupInfo get(String queue, String group);

    /**
     * The groups with the most waiting and running jobs, largest first. The counts are exact. If more than 100 groups have
     * waiting jobs, a group with under 1% of those jobs may be left out.
     */
    List<GroupInfo> listBusiest(String queue, int limit);

    /** The groups whose circuits are open, longest first. */
    List<GroupInfo> listOpenCircuits(String queue, int limit);

    /** The settings of every group that has any of its own, by name. */
    SortedMap<String, GroupSettings> listSettings(String queue);

    /** Changes the named settings immediately for all workers, and creates the queue if it does not exist. */
    GroupInfo update(String queue, String group, GroupSettings settings);

    /**
     * Declares settings at start-up, as {@link Queues#declare} does.
     *
     * @return the names of the settings that changed
     */
    List<String> declare(String queue, String group, GroupSettings settings);

    /** As {@link #declare}, but every named setting takes effect. */
    List<String> apply(String queue, String group, GroupSettings settings);

    /** Stops new attempts of the group from starting. Running attempts finish, and enqueueing continues. */
    GroupInfo pause(String queue, String group);

    /** Ends the group's pause, and closes its circuit. */
    GroupInfo resume(String queue, String group);
}
