package dev.windlass.cron;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;

/** The pieces of English that descriptions and errors share. None depends on the machine's locale. */
final class Words {
    private static final int MAX_QUOTED = 40;

    private Words() {}

    /** Input as it can safely be shown: short, and with all but printable ASCII given as code points. */
    static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        text.codePoints()
                .limit(MAX_QUOTED)
                .forEach(c -> quoted.append(
                        c >= ' ' && c <= '~' ? Character.toString(c) : String.format(Locale.ROOT, "<U+%04X>", c)));
        return quoted + (text.codePoints().skip(MAX_QUOTED).findAny().isPresent() ? "...\"" : "\"");
    }

    static String list(List<String> items) {
        int last = items.size() - 1;
        return last == 0 ? items.get(0) : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
    }

    /** Names each value, with three or more in a row as one span, such as "1 to 5". */
    static List<String> spans(long set, IntFunction<String> name) {
        List<String> spans = new ArrayList<>();
        for (long run : runs(set)) {
            if (Long.bitCount(run) > 2) {
                spans.add(name.apply(Bits.first(run)) + " to " + name.apply(Bits.last(run)));
            } else {
                Bits.values(run).mapToObj(name).forEach(spans::add);
            }
        }
        return spans;
    }

    /** Splits a set into sets of consecutive values. */
    static List<Long> runs(long set) {
        List<Long> runs = new ArrayList<>();
        for (long rest = set; rest != 0; ) {
            long run = Bits.range(Bits.first(rest), Bits.atOrAfter(~rest, Bits.first(rest)) - 1);
            runs.add(run);
            rest ^= run;
        }
        return runs;
    }

    static String ordinal(int number) {
        int digit = number / 10 == 1 ? 0 : number % 10;
        return number + (digit == 1 ? "st" : digit == 2 ? "nd" : digit == 3 ? "rd" : "th");
    }

    static String capitalized(String text) {
        return text.substring(0, 1).toUpperCase(Locale.ROOT) + text.substring(1);
    }

    static String name(Enum<?> monthOrWeekday) {
        return capitalized(monthOrWeekday.name().toLowerCase(Locale.ROOT));
    }
}
