package dev.windlass.cron;

import java.util.stream.IntStream;

/** Sets of the numbers 0 to 62, each held in one {@code long}. */
final class Bits {
    static final int NONE = -1;

    private Bits() {}

    static long of(int value) {
        return 1L << value;
    }

    static long range(int first, int last) {
        return of(last + 1) - of(first);
    }

    static boolean has(long set, int value) {
        return (set & of(value)) != 0;
    }

    static int first(long set) {
        return set == 0 ? NONE : Long.numberOfTrailingZeros(set);
    }

    static int last(long set) {
        return 63 - Long.numberOfLeadingZeros(set);
    }

    static int atOrAfter(long set, int value) {
        return first(set & -of(value));
    }

    static int atOrBefore(long set, int value) {
        return last(set & range(0, value));
    }

    static IntStream values(long set) {
        return IntStream.iterate(first(set), value -> value != NONE, value -> atOrAfter(set, value + 1));
    }

    /** The distance between neighbours if there are some and it is always the same, or else {@link #NONE}. */
    static int step(long set) {
        int step = atOrAfter(set, first(set) + 1) - first(set);
        return step > 0 && (set ^ of(first(set))) >>> step == (set ^ of(last(set))) ? step : NONE;
    }
}
