package dev.windlass.bench.faults.handlers;

import dev.windlass.Windlass;
import dev.windlass.bench.faults.handlers.Handlers.Payload;
import dev.windlass.error.ConflictException;
import dev.windlass.error.NotFoundException;
import dev.windlass.flow.Flow;
import dev.windlass.flow.NodeOptions;
import dev.windlass.job.NewJob;
import dev.windlass.job.Signal;
import dev.windlass.worker.handler.Attempt;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** The two implementations of a {@link FlowPlan}. */
public final class FlowHandlers {
    private static final String SIGNAL_NAME = "approval";

    private FlowHandlers() {}

    /** The first child's node owns the compensation, which is registered before the continuation can fail. */
    public static Flow declareFlow(FlowPlan plan) {
        List<NewJob> children = createChildren(plan);
        NodeOptions compensated = NodeOptions.NONE.compensate(createJob(Kind.COMPENSATION, plan.key()));
        Flow flow = Flow.of("faults").add("first", children.getFirst(), compensated);
        flow = plan.usesBatch()
                ? flow.addAll("last", List.of(children.getLast()))
                : flow.add("last", children.getLast());
        return flow.add("continuation", createJob(Kind.CONTINUATION, plan.key()), Flow.after("first", "last"));
    }

    static void runFlow(FlowPlan plan, Attempt attempt) {
        attempt.compensate("undo", createJob(Kind.COMPENSATION, plan.key()));
        if (plan.awaitsSignal()) {
            // The delays make some signals arrive before their wait, and some after it.
            Duration delay = Duration.ofMillis(plan.number() % 4 * 100);
            attempt.spawnDetached(
                    "sender",
                    NewJob.of(Kind.SIGNAL_SENDER.queue(), new Payload(plan.key(), attempt.jobId()))
                            .with(options -> options.delay(delay)));
        }
        List<NewJob> children = createChildren(plan);
        if (plan.usesBatch()) {
            attempt.spawnAll("children", children).join();
        } else {
            var first = attempt.spawn("first", children.getFirst());
            var last = attempt.spawn("last", children.getLast());
            first.join();
            last.join();
        }
        if (plan.sleeps()) {
            attempt.sleep("pause", FlowPlan.SLEEP);
        }
        if (plan.awaitsSignal()) {
            attempt.awaitSignal(SIGNAL_NAME, Long.class);
        }
        attempt.spawn("continuation", createJob(Kind.CONTINUATION, plan.key())).join();
    }

    static void sendSignal(Windlass windlass, String flowId) {
        try {
            windlass.jobs().signal(flowId, Signal.of(SIGNAL_NAME, 1L).withIdempotencyKey(SIGNAL_NAME));
        } catch (ConflictException | NotFoundException _) {
            // An earlier attempt sent the signal, and the flow has finished. Otherwise the checker finds the flow
            // stuck.
        }
    }

    private static List<NewJob> createChildren(FlowPlan plan) {
        return IntStream.range(0, FlowPlan.CHILD_COUNT)
                .mapToObj(index -> createJob(Kind.CHILD, plan.getChildNumber(index)))
                .toList();
    }

    private static NewJob createJob(Kind kind, long number) {
        return NewJob.of(kind.queue(), new Payload(number, null));
    }
}
