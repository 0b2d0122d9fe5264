package dev.windlass.bench.faults;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.windlass.bench.Lab;
import dev.windlass.bench.Table;
import dev.windlass.bench.faults.check.Finding;
import dev.windlass.bench.faults.check.Strike;
import dev.windlass.bench.faults.check.Verdict;
import dev.windlass.bench.faults.check.Verdict.Restart;
import dev.windlass.bench.faults.check.Verdict.Toll;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Prints the stages' verdicts as Markdown. */
final class Report {
    private Report() {}

    static void print(long seed, Map<String, Verdict> verdicts) {
        List<String> columns = new ArrayList<>(List.of(""));
        columns.addAll(verdicts.keySet());
        columns.add("All");
        Table.start("The fault run, seed " + seed, columns);
        counts("Faults", verdicts.values(), verdict -> verdict.tolls().size());
        for (Finding finding : Finding.values()) {
            String name = finding.violation() ? "**" + finding + "**" : finding.toString();
            counts(name, verdicts.values(), verdict -> verdict.count(finding));
        }
        restarts(verdicts.values());
        tolls(verdicts.values());
        boolean passed = verdicts.values().stream().allMatch(Verdict::passed);
        System.out.println(passed ? "\nPassed: every row in bold is 0." : "\nFailed: a row in bold is not 0.");
    }

    private static void counts(String name, Collection<Verdict> verdicts, ToLongFunction<Verdict> count) {
        List<String> cells = new ArrayList<>(List.of(name));
        verdicts.forEach(verdict -> cells.add(whole(count.applyAsLong(verdict))));
        cells.add(whole(verdicts.stream().mapToLong(count).sum()));
        Table.row(cells);
    }

    private static void restarts(Collection<Verdict> verdicts) {
        Table.start("Seconds until a killed worker's jobs start again", List.of("", "Jobs", "Median", "Longest"));
        for (Restart circumstances : Restart.values()) {
            List<Double> seconds = verdicts.stream()
                    .flatMap(verdict -> verdict.secondsToRestart(circumstances).stream())
                    .toList();
            String name = switch (circumstances) {
                case USUAL -> "From the kill";
                case AFTER_REDIS -> "Held up by a fault of Redis, from its end";
                case SUSPECT -> "Cut short before, from the kill";
            };
            Table.row(name, whole(seconds.size()), percentile(seconds, 50), percentile(seconds, 100));
        }
    }

    private static void tolls(Collection<Verdict> verdicts) {
        Table.start(
                "What each fault cost",
                List.of("Fault", "Times", "Lost", "Run again", "Median seconds to recover", "Longest"));
        Stream<Map.Entry<Strike, Toll>> all = verdicts.stream().flatMap(verdict -> verdict.tolls().entrySet().stream());
        all.sorted(Map.Entry.comparingByKey(Comparator.comparing(Strike::role).thenComparing(Strike::fault)))
                .collect(groupingBy(each -> each.getKey().name(), LinkedHashMap::new, toList()))
                .forEach((name, strikes) -> {
                    Toll toll = strikes.stream().map(Map.Entry::getValue).reduce(Toll.NONE, Toll::plus);
                    Table.row(
                            name,
                            whole(strikes.size()),
                            whole(toll.lost()),
                            whole(toll.repeated()),
                            percentile(toll.secondsToRecover(), 50),
                            percentile(toll.secondsToRecover(), 100));
                });
    }

    private static String whole(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    private static String percentile(List<Double> seconds, int percent) {
        return seconds.isEmpty() ? "" : String.format(Locale.ROOT, "%.1f", Lab.percentile(seconds, percent));
    }
}
