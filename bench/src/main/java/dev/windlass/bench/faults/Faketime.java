package dev.windlass.bench.faults;

import dev.windlass.bench.Commands;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Gives a process a wall clock of its own, through libfaketime. */
final class Faketime {
    private Faketime() {}

    /** The environment of a process whose clock is off by what the file says, within a second of each change. */
    static Map<String, String> following(Path offset) {
        return Map.of(
                "LD_PRELOAD", library(),
                "FAKETIME_TIMESTAMP_FILE", offset.toString(),
                "FAKETIME_CACHE_DURATION", "1",
                "FAKETIME_DONT_FAKE_MONOTONIC", "1",
                // The fix makes every timed wait of a JVM return at once.
                "FAKETIME_FORCE_MONOTONIC_FIX", "0",
                "NO_FAKE_STAT", "1");
    }

    /** The program would stand between us and the process that we signal, so it is only asked where its library is. */
    private static String library() {
        try {
            return Commands.output(List.of("faketime", "-m", "-f", "+0", "printenv", "LD_PRELOAD"), Map.of())
                    .strip();
        } catch (UncheckedIOException e) {
            throw new IllegalStateException("skewing clocks needs faketime on PATH: apt-get install faketime", e);
        }
    }
}
