package dev.windlass.health;

import java.util.List;
import java.util.stream.Stream;

/**
 * The health of a worker, a scheduler or a client.
 *
 * @param live false if only a restart will help. It never depends on Redis
 * @param ready false while the process cannot do its work, for any reason
 * @param problems what is wrong, in words
 */
public record Health(boolean live, boolean ready, List<String> problems) {
    public static final Health GOOD = new Health(true, true, List.of());

    public Health {
        problems = List.copyOf(problems);
    }

    public static Health notReady(String problem) {
        return new Health(true, false, List.of(problem));
    }

    public static Health notLive(String problem) {
        return new Health(false, false, List.of(problem));
    }

    /** The worse of the two, with the problems of both. */
    public Health and(Health other) {
        List<String> both = Stream.concat(problems.stream(), other.problems.stream())
                .distinct()
                .toList();
        return new Health(live && other.live, ready && other.ready, both);
    }
}
