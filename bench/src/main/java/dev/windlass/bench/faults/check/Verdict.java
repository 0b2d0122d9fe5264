package dev.windlass.bench.faults.check;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What the checker found. */
public final class Verdict {
    private static final int EXAMPLES = 5;

    /** The circumstances in which a killed worker's job starts again. */
    public enum Restart {
        /** Timed from the kill. */
        USUAL,
        /** Redis was in trouble as the lease ended. Timed from the end of that trouble. */
        AFTER_REDIS,
        /** The job had been cut short before, so it may have to wait to run apart. Timed from the kill. */
        SUSPECT
    }

    private final Map<Finding, Long> counts = new EnumMap<>(Finding.class);
    private final List<String> examples = new ArrayList<>();
    private final Map<Restart, List<Double>> restarts = new EnumMap<>(Restart.class);
    private final Map<Strike, Toll> tolls = new HashMap<>();

    /** What one fault cost. It has no time to recover if trouble with Redis got in the way of measuring that. */
    public record Toll(long lost, long repeated, List<Double> secondsToRecover) {
        public static final Toll NONE = new Toll(0, 0, List.of());

        public Toll plus(Toll other) {
            List<Double> seconds = new ArrayList<>(secondsToRecover);
            seconds.addAll(other.secondsToRecover);
            return new Toll(lost + other.lost, repeated + other.repeated, seconds);
        }
    }

    public long count(Finding finding) {
        return counts.getOrDefault(finding, 0L);
    }

    public boolean passed() {
        return counts.keySet().stream().noneMatch(Finding::violation);
    }

    /** The first few cases of each violation. */
    public List<String> examples() {
        return List.copyOf(examples);
    }

    public List<Double> secondsToRestart(Restart circumstances) {
        return List.copyOf(restarts.getOrDefault(circumstances, List.of()));
    }

    /** Has every fault of the run. */
    public Map<Strike, Toll> tolls() {
        return Map.copyOf(tolls);
    }

    void add(Finding finding) {
        counts.merge(finding, 1L, Long::sum);
    }

    void add(Finding finding, Supplier<String> example) {
        add(finding);
        if (count(finding) <= EXAMPLES) {
            examples.add(finding + ": " + example.get());
        }
    }

    void restarted(Restart circumstances, double seconds) {
        restarts.computeIfAbsent(circumstances, unused -> new ArrayList<>()).add(seconds);
    }

    void charge(Strike strike, Toll toll) {
        tolls.merge(strike, toll, Toll::plus);
    }
}
