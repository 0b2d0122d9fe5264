package dev.windlass.bench;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import dev.windlass.bench.faults.FaultRun;
import dev.windlass.bench.soak.Overload;
import dev.windlass.bench.soak.Soak;
import dev.windlass.localredis.LocalRedis;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The benchmarks' command line. {@code bench/run} starts it. */
@Command(
        name = "bench/run",
        description = "Prints each suite as a Markdown table. Run it on a machine that is otherwise idle.",
        showDefaultValues = true,
        sortOptions = false,
        footer = {
            "",
            "Suites:",
            "  ordinary     single enqueues over many queues, beside other queues",
            "  peers        backlogs, bulk enqueues and latency, beside other queues",
            "  workflows    batches and chains beside BullMQ and DBOS; a million children",
            "  pull         the Node example beside a BullMQ worker",
            "  sqs          SQS send, receive and delete, beside ElasticMQ",
            "  scripts      the longest Redis scripts; reading one queue of many",
            "  growth       cost per job as backlogs, payloads, queues and workers grow",
            "  flow         fairness between groups, and the cost of idle workers",
            "  schedules    100,000 schedules, 10,000 ticks at once, and one tick",
            "  operations   the dashboard and the CLI on a million jobs in each state",
            "  soak         20 minutes of mixed load; fails if resource use grows",
            "  overload     an API with 256 MiB; fails unless it rejects and recovers",
            "",
            "WINDLASS_REDIS_SERVER names the redis-server or valkey-server program.",
            "`bench/run faults --help` describes the fault run."
        })
public final class Bench implements Callable<Integer> {
    enum Suite {
        ORDINARY,
        PEERS,
        WORKFLOWS,
        PULL,
        SQS,
        SCRIPTS,
        GROWTH,
        FLOW,
        SCHEDULES,
        OPERATIONS,
        SOAK,
        OVERLOAD
    }

    @Parameters(paramLabel = "SUITE", description = "The suites to run.")
    List<Suite> suites = List.of(Suite.ORDINARY, Suite.PEERS);

    @Option(names = "--runs", paramLabel = "N", description = "Timed runs for each median.")
    int runs = 3;

    @Option(names = "--seconds", paramLabel = "S", description = "Approximate duration of a timed run.")
    double seconds = 1;

    @Option(names = "--warm-up", paramLabel = "S", description = "Warm-up before each cell.")
    double warmUpSeconds = 1;

    @Option(names = "--jvm-warm-up", paramLabel = "S", description = "Warm-up before a JVM's first cell.")
    double jvmWarmUpSeconds = 12;

    @Option(names = "--scale", paramLabel = "X", description = "Multiplies fixed job counts, for a quick check.")
    double scale = 1;

    @Option(names = "--rows", paramLabel = "REGEX", description = "Only the rows whose names match.")
    String rows = ".";

    @Option(names = "--contestants", paramLabel = "REGEX", description = "Only the contestants whose names match.")
    String contestants = ".";

    @Option(names = "--no-peers", description = "Only Windlass.")
    boolean noPeers;

    @Option(names = "--help", usageHelp = true, description = "Shows this.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(
                arguments.length > 0 && arguments[0].equals("faults")
                        ? FaultRun.run(Arrays.copyOfRange(arguments, 1, arguments.length))
                        : new CommandLine(new Bench())
                                .setCaseInsensitiveEnumValuesAllowed(true)
                                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        Settings settings = new Settings(
                runs,
                seconds,
                warmUpSeconds,
                jvmWarmUpSeconds,
                scale,
                Pattern.compile(rows, CASE_INSENSITIVE),
                Pattern.compile(noPeers ? Library.WINDLASS.toString() : contestants, CASE_INSENSITIVE));
        System.out.printf(
                "%s, Java %s, %d cores%n",
                describeRedisServer(), Runtime.version(), Runtime.getRuntime().availableProcessors());
        for (Suite suite : suites) {
            switch (suite) {
                case ORDINARY -> new OrdinaryWorkSuite(settings).run();
                case PEERS -> PeerSuite.run(settings);
                case WORKFLOWS -> new WorkflowSuite(settings).run();
                case PULL -> PullSuite.run(settings);
                case SQS -> new SqsSuite(settings).run();
                case SCRIPTS -> new ScriptSuite(settings).run();
                case GROWTH -> new GrowthSuite(settings).run();
                case FLOW -> FlowSuite.run();
                case SCHEDULES -> ScheduleSuite.run();
                case OPERATIONS -> OperationsSuite.run();
                case SOAK -> Soak.run();
                case OVERLOAD -> Overload.run();
            }
        }
        return 0;
    }

    /** Valkey reports a fixed {@code redis_version} before its own version. */
    private static String describeRedisServer() {
        try (LocalRedis redis = LocalRedis.builder().start()) {
            return redis.command("INFO", "server")
                    .lines()
                    .filter(line -> line.matches("(redis|valkey)_version:.*"))
                    .toList()
                    .getLast()
                    .replace("_version:", " ");
        }
    }
}
