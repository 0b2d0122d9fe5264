package dev.windlass.bench;

import java.util.regex.Pattern;

/**
 * The command line's options.
 *
 * @param seconds the approximate duration of each timed run. The job count is fitted to each contestant's rate
 * @param warmUpSeconds the minimum duration of the untimed runs before each cell
 * @param jvmWarmUpSeconds the same before a JVM's first cell, since its JIT compiler shares the cores with the work
 * @param scale multiplies the job count of a row that has a fixed size
 * @param rows selects rows by name
 * @param contestants selects contestants by name
 */
record Settings(
        int runs,
        double seconds,
        double warmUpSeconds,
        double jvmWarmUpSeconds,
        double scale,
        Pattern rows,
        Pattern contestants) {
    boolean includesRow(String name) {
        return rows.matcher(name).find();
    }

    boolean includesLibrary(Library library) {
        return contestants.matcher(library.toString()).find();
    }

    int scaleCount(int count) {
        return (int) Math.max(1, count * scale);
    }
}
