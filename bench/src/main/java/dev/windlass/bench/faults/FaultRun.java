package dev.windlass.bench.faults;

import dev.windlass.bench.faults.check.Batch;
import dev.windlass.bench.faults.check.Checker;
import dev.windlass.bench.faults.check.Evidence;
import dev.windlass.bench.faults.check.Finding;
import dev.windlass.bench.faults.check.Job;
import dev.windlass.bench.faults.check.Role;
import dev.windlass.bench.faults.check.Strike;
import dev.windlass.bench.faults.check.Verdict;
import dev.windlass.bench.faults.handlers.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** {@code bench/run faults}. */
@Command(
        name = "bench/run faults",
        description = "Breaks real processes and Redis servers under load, and checks what became of every job.",
        footer = {
            "",
            "Stages:",
            "  standalone, sentinel, cluster   the full run, and the default",
            "  workflows        over 100,000 flows, and pull workers, on a cluster",
            "  few-workflows    the same for a minute, at a tenth of the rate",
            "  one-kill         one API and three workers, one of which is killed",
            "  no-persistence   a Redis that restarts empty, which has to fail",
            "  bullmq           worker kills and failovers on BullMQ",
            "  like-bullmq      the same load and faults on Windlass",
            "",
            "It needs Linux, Node and faketime, and exits with 1 on a violation."
        })
public final class FaultRun implements Callable<Integer> {
    /** The load goes on for longer than a lease after the last fault, so that all its effects show. */
    private static final long CALM_MILLIS = 21_000;

    private static final long DRAIN_MILLIS = 5000;
    private static final int MOST_DRAINS = 8;

    /** The violations that more time could still resolve. */
    private static final Set<Finding> MAY_BE_PENDING = Set.of(
            Finding.LOST, Finding.TICK_DROPPED, Finding.FLOW_STUCK, Finding.FLOW_UNFINISHED, Finding.COMPENSATION_LOST);

    @Parameters(paramLabel = "STAGE")
    List<Stage> stages = new ArrayList<>();

    @Option(names = "--seed", paramLabel = "N", description = "Chooses the sequence of faults. Default: 1.")
    long seed = 1;

    @Option(names = "--only", paramLabel = "REGEX", description = "Only the faults whose names in the report match.")
    Pattern only = Pattern.compile("");

    @Option(names = "--help", usageHelp = true, description = "Shows this.")
    boolean help;

    /** Returns the exit status. */
    public static int run(String... arguments) {
        return new CommandLine(new FaultRun())
                .registerConverter(Stage.class, FaultRun::stage)
                .execute(arguments);
    }

    private static Stage stage(String name) {
        return Stream.concat(Stage.FULL_RUN.stream(), Stage.OTHERS.stream())
                .filter(stage -> stage.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new TypeConversionException("there is no stage \"" + name + "\""));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path runs = Files.createDirectories(Path.of("bench/target/faults").toAbsolutePath());
        Map<String, Verdict> verdicts = new LinkedHashMap<>();
        for (Stage stage : stages.isEmpty() ? Stage.FULL_RUN : stages) {
            Path directory = Files.createTempDirectory(runs, stage.name() + "-");
            System.err.println("Stage " + stage.name() + " keeps its logs and journals in " + directory);
            Verdict verdict = run(stage, directory);
            verdict.examples().forEach(System.err::println);
            verdicts.put(stage.name(), verdict);
        }
        Report.print(seed, verdicts);
        return verdicts.values().stream().allMatch(Verdict::passed) ? 0 : 1;
    }

    private Verdict run(Stage stage, Path directory) throws IOException, InterruptedException {
        try (Store store = stage.store().get();
                Fleet fleet = new Fleet(directory);
                Tasks senders = new Tasks()) {
            fleet.start(stage, store);
            Api api = new Api(fleet);
            Load load = new Load(api, senders, stage.jobsPerSecond());
            List<Strike> strikes = new Saboteur(store, fleet, only).run(stage, seed);
            Thread.sleep(CALM_MILLIS);
            Await.until("enough jobs were accepted", () -> load.accepted() >= stage.leastJobs());
            List<Batch> batches = new ArrayList<>(load.finish());
            if (stage.processes().containsKey(Role.SCHEDULER)) {
                batches.addAll(load.ticksDue());
            }
            for (int drains = 1; ; drains++) {
                Thread.sleep(DRAIN_MILLIS);
                List<String> crashes = fleet.crashes();
                long unfinishedFlowCount = 0;
                for (Kind kind : stage.jobsPerSecond().keySet()) {
                    unfinishedFlowCount += kind.isFlow() ? api.countUnfinishedJobs(kind) : 0;
                }
                Set<Job> dead = stage.jobsPerSecond().containsKey(Kind.ONCE) ? api.dead() : Set.of();
                Verdict verdict = Checker.check(
                        new Evidence(batches, fleet.journals(), strikes, dead, unfinishedFlowCount, crashes));
                if (MAY_BE_PENDING.stream().allMatch(finding -> verdict.count(finding) == 0) || drains == MOST_DRAINS) {
                    return verdict;
                }
            }
        }
    }
}
