package dev.windlass.cli.output;

import java.util.concurrent.TimeUnit;

/** Tells standard error how a long task is going: every second at first, and less often as it goes on. */
public final class Progress {
    private static final long FIRST_GAP = TimeUnit.SECONDS.toNanos(1);
    private static final long LONGEST_GAP = TimeUnit.SECONDS.toNanos(15);

    private final Terminal terminal;
    private final long began = System.nanoTime();
    private long told = began;

    public Progress(Terminal terminal) {
        this.terminal = terminal;
    }

    public void tell(String soFar) {
        long now = System.nanoTime();
        if (now - told >= Math.min(Math.max(FIRST_GAP, (now - began) / 10), LONGEST_GAP)) {
            told = now;
            terminal.note(soFar + " after " + Text.elapsed(TimeUnit.NANOSECONDS.toMillis(now - began)));
        }
    }
}
