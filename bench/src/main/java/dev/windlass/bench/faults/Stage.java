package dev.windlass.bench.faults;

import static dev.windlass.bench.faults.check.Fault.AWAY;
import static dev.windlass.bench.faults.check.Fault.DEMOTE_PRIMARY;
import static dev.windlass.bench.faults.check.Fault.DROP_REPLIES;
import static dev.windlass.bench.faults.check.Fault.FREEZE;
import static dev.windlass.bench.faults.check.Fault.FREEZE_PRIMARY;
import static dev.windlass.bench.faults.check.Fault.FULL;
import static dev.windlass.bench.faults.check.Fault.KILL;
import static dev.windlass.bench.faults.check.Fault.KILL_PRIMARY;
import static dev.windlass.bench.faults.check.Fault.KILL_PRIMARY_AHEAD;
import static dev.windlass.bench.faults.check.Fault.PARTITION;
import static dev.windlass.bench.faults.check.Fault.RESHARD;
import static dev.windlass.bench.faults.check.Fault.RESTART;
import static dev.windlass.bench.faults.check.Fault.ROLL_OUT;
import static dev.windlass.bench.faults.check.Fault.SKEW_CLOCK;
import static dev.windlass.bench.faults.check.Role.API;
import static dev.windlass.bench.faults.check.Role.PULL_WORKER;
import static dev.windlass.bench.faults.check.Role.REDIS;
import static dev.windlass.bench.faults.check.Role.SCHEDULER;
import static dev.windlass.bench.faults.check.Role.WORKER;
import static dev.windlass.bench.faults.handlers.Kind.CODED_FLOW;
import static dev.windlass.bench.faults.handlers.Kind.DECLARED_FLOW;
import static dev.windlass.bench.faults.handlers.Kind.DELAYED;
import static dev.windlass.bench.faults.handlers.Kind.KEYED;
import static dev.windlass.bench.faults.handlers.Kind.ONCE;
import static dev.windlass.bench.faults.handlers.Kind.ORDERED;
import static dev.windlass.bench.faults.handlers.Kind.PLAIN;
import static dev.windlass.bench.faults.handlers.Kind.PULLED;
import static dev.windlass.bench.faults.handlers.Kind.RETRIED;
import static dev.windlass.bench.faults.handlers.Kind.SLOW;

import dev.windlass.bench.faults.check.Fault;
import dev.windlass.bench.faults.check.Role;
import dev.windlass.bench.faults.handlers.Kind;
import dev.windlass.localredis.LocalRedis;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One fleet on one Redis, with the load that it carries and the faults that it meets.
 *
 * @param leastJobs the load goes on until this many have been accepted
 * @param lanes they run side by side
 * @param finale it runs alone, after the lanes
 */
record Stage(
        String name,
        Supplier<Store> store,
        Product product,
        Map<Role, Integer> processes,
        Map<Kind, Integer> jobsPerSecond,
        int leastJobs,
        List<Lane> lanes,
        Lane finale) {

    /** Faults that strike one after another, in an order that the seed chooses. */
    record Lane(Role role, List<Fault> faults) {
        static Lane of(Role role, Fault... faults) {
            return new Lane(role, List.of(faults));
        }

        Lane and(int times, Fault... more) {
            Stream<Fault> added =
                    Collections.nCopies(times, List.of(more)).stream().flatMap(List::stream);
            return new Lane(role, Stream.concat(faults.stream(), added).toList());
        }
    }

    private static final Map<Role, Integer> WHOLE_FLEET = Map.of(API, 2, WORKER, 3, PULL_WORKER, 2, SCHEDULER, 2);
    private static final Map<Kind, Integer> WHOLE_LOAD = Map.of(
            PLAIN,
            2500,
            RETRIED,
            50,
            DELAYED,
            50,
            SLOW,
            25,
            KEYED,
            100,
            ORDERED,
            50,
            ONCE,
            20,
            PULLED,
            50,
            CODED_FLOW,
            40,
            DECLARED_FLOW,
            10);
    private static final Lane PULL_WORKER_FAULTS = Lane.of(PULL_WORKER, FREEZE).and(2, KILL, ROLL_OUT);
    private static final Lane RESTARTS = Lane.of(WORKER).and(5, KILL).and(3, ROLL_OUT);
    private static final Lane NO_FINALE = Lane.of(REDIS);

    /** The stages of a run that names none. */
    static final List<Stage> FULL_RUN = List.of(
            standalone(),
            replicated(
                    "sentinel",
                    SentinelStore::new,
                    Lane.of(REDIS, FREEZE_PRIMARY, DEMOTE_PRIMARY).and(2, KILL_PRIMARY, KILL_PRIMARY_AHEAD)),
            replicated(
                    "cluster",
                    ClusterStore::new,
                    Lane.of(REDIS, FREEZE_PRIMARY)
                            .and(2, KILL_PRIMARY, KILL_PRIMARY_AHEAD)
                            .and(3, RESHARD)));

    static final List<Stage> OTHERS = List.of(
            createWorkflowStage(
                    "workflows",
                    500,
                    115_000,
                    List.of(
                            RESTARTS,
                            Lane.of(WORKER, FREEZE),
                            PULL_WORKER_FAULTS,
                            Lane.of(API, FREEZE, ROLL_OUT).and(6, KILL),
                            Lane.of(SCHEDULER).and(2, KILL),
                            Lane.of(REDIS, FREEZE_PRIMARY).and(2, KILL_PRIMARY, KILL_PRIMARY_AHEAD, RESHARD))),
            createWorkflowStage(
                    "few-workflows",
                    50,
                    0,
                    List.of(
                            Lane.of(WORKER, KILL, KILL, ROLL_OUT),
                            Lane.of(PULL_WORKER, KILL, ROLL_OUT),
                            Lane.of(API).and(3, KILL),
                            Lane.of(REDIS, KILL_PRIMARY, KILL_PRIMARY_AHEAD))),
            brief("one-kill", LocalRedis.builder().durable(), Lane.of(WORKER, KILL)),
            brief("no-persistence", LocalRedis.builder(), Lane.of(REDIS, RESTART)),
            comparison("bullmq", Product.BULLMQ),
            comparison("like-bullmq", Product.WINDLASS));

    private static Stage standalone() {
        Fault[] all = {KILL, FREEZE, ROLL_OUT, PARTITION, DROP_REPLIES, SKEW_CLOCK};
        List<Lane> lanes = List.of(
                RESTARTS,
                PULL_WORKER_FAULTS,
                Lane.of(WORKER, FREEZE).and(2, PARTITION, DROP_REPLIES, SKEW_CLOCK),
                Lane.of(API, all).and(1, KILL, DROP_REPLIES),
                Lane.of(SCHEDULER, all).and(1, FREEZE, DROP_REPLIES),
                Lane.of(REDIS).and(4, RESTART).and(3, FULL));
        return new Stage(
                "standalone",
                () -> new LoneStore(LocalRedis.builder().durable()),
                Product.WINDLASS,
                WHOLE_FLEET,
                WHOLE_LOAD,
                340_000,
                lanes,
                Lane.of(REDIS, AWAY));
    }

    /** Clients learn these servers' own addresses, so no proxy can stand between them. */
    private static Stage replicated(String name, Supplier<Store> store, Lane redis) {
        Fault[] unproxied = {KILL, FREEZE, ROLL_OUT, SKEW_CLOCK};
        List<Lane> lanes = List.of(
                RESTARTS,
                PULL_WORKER_FAULTS,
                Lane.of(WORKER).and(2, FREEZE, SKEW_CLOCK),
                Lane.of(API).and(2, unproxied),
                Lane.of(SCHEDULER).and(2, unproxied),
                redis);
        return new Stage(name, store, Product.WINDLASS, WHOLE_FLEET, WHOLE_LOAD, 340_000, lanes, NO_FINALE);
    }

    /** On a cluster, a flow's parent and children are on different primaries. */
    private static Stage createWorkflowStage(String name, int flowsPerSecond, int minJobCount, List<Lane> lanes) {
        Map<Role, Integer> fleet = Map.of(API, 2, WORKER, 3, PULL_WORKER, 2, SCHEDULER, 1);
        Map<Kind, Integer> load =
                Map.of(CODED_FLOW, flowsPerSecond * 9 / 10, DECLARED_FLOW, flowsPerSecond / 10, PULLED, 50);
        return new Stage(name, ClusterStore::new, Product.WINDLASS, fleet, load, minJobCount, lanes, NO_FINALE);
    }

    private static Stage brief(String name, LocalRedis.Builder redis, Lane lane) {
        Map<Role, Integer> fleet = Map.of(API, 1, WORKER, 3, PULL_WORKER, 1, SCHEDULER, 1);
        return new Stage(
                name, () -> new LoneStore(redis), Product.WINDLASS, fleet, WHOLE_LOAD, 0, List.of(lane), NO_FINALE);
    }

    /** Only what BullMQ has too, at a rate that leaves it plenty of room. */
    private static Stage comparison(String name, Product product) {
        return new Stage(
                name,
                SentinelStore::new,
                product,
                Map.of(API, 1, WORKER, 3),
                Map.of(PLAIN, 400, RETRIED, 25, DELAYED, 25, SLOW, 25),
                0,
                List.of(Lane.of(WORKER).and(6, KILL), Lane.of(REDIS).and(2, KILL_PRIMARY, KILL_PRIMARY_AHEAD)),
                NO_FINALE);
    }

    boolean has(Fault fault) {
        return lanes.stream().anyMatch(lane -> lane.faults().contains(fault));
    }
}
