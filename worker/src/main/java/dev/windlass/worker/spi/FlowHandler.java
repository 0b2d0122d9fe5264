package dev.windlass.worker.spi;

import static java.util.Objects.requireNonNull;

import dev.windlass.error.InvalidInputException;
import dev.windlass.flow.Flow;
import dev.windlass.flow.FlowNode;
import dev.windlass.flow.NodeOptions;
import dev.windlass.flow.NodeState;
import dev.windlass.job.NewJob;
import dev.windlass.job.Origin;
import dev.windlass.json.JsonText;
import dev.windlass.json.ResultsField;
import dev.windlass.spi.FlowProgress;
import dev.windlass.worker.handler.Attempt;
import dev.windlass.worker.handler.Awaitable;
import dev.windlass.worker.handler.ChildFailedException;
import dev.windlass.worker.handler.Children;
import dev.windlass.worker.handler.SignalWait;
import dev.windlass.workflow.WorkflowInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The built-in handler of {@link Flow#QUEUE}. An instance is one attempt, which starts the nodes that are ready and then suspends
 * or ends the job. It saves no step, so its only writes are the spawns and waits that go to Redis with the suspension.
 */
public final class FlowHandler {
    private final Flow flow;
    private final Attempt attempt;

    /** An operation may be called once per attempt, so each node's handle is kept. */
    private final Map<String, Awaitable> handles = new HashMap<>();

    private FlowProgress progress;

    private FlowHandler(Flow flow, Attempt attempt) {
        this.flow = flow;
        this.attempt = attempt;
        progress = new FlowProgress(flow, attempt.getWorkflow());
    }

    public static void handle(JsonText payload, Attempt attempt) {
        try {
            new FlowHandler(Flow.read(payload.bytes()), attempt).advance();
        } catch (InvalidInputException e) {
            throw attempt.giveUp(String.valueOf(e.getMessage()));
        }
    }

    private void advance() {
        resumeStartedNodes();
        while (!progress.plan().awaited().isEmpty()) {
            // It returns only for a node that ends as it starts: an empty batch, or a signal that came early.
            attempt.awaitAny(
                    progress.plan().awaited().stream().map(this::getHandle).toList());
            progress = new FlowProgress(flow, attempt.getWorkflow());
        }
        if (!progress.plan().failed().isEmpty()) {
            throw createFailure(progress.plan().failed());
        }
        Set<String> finalNodes = new LinkedHashSet<>(flow.nodes().keySet());
        flow.nodes().values().forEach(node -> node.options().after().forEach(finalNodes::remove));
        attempt.result(ResultsField.toObject(progress.getResults(finalNodes)));
    }

    /** Receives the signals that have arrived, and registers any compensation that a crash separated from its spawn. */
    private void resumeStartedNodes() {
        flow.nodes().forEach((name, node) -> {
            if (progress.isStarted(name)
                    && (node instanceof FlowNode.Signal || node.options().compensation() != null)) {
                getHandle(name);
            }
        });
        if (!handles.isEmpty()) {
            progress = new FlowProgress(flow, attempt.getWorkflow());
        }
    }

    private Awaitable getHandle(String name) {
        try {
            return handles.computeIfAbsent(name, this::startNode);
        } catch (InvalidInputException e) {
            throw e.under("nodes." + name);
        }
    }

    /** Starts the node, unless an earlier attempt has. */
    private Awaitable startNode(String name) {
        FlowNode node = requireNonNull(flow.nodes().get(name));
        UnaryOperator<NewJob> preparer = progress.isStarted(name) ? job -> job : createJobPreparer(node.options());
        Awaitable handle = switch (node) {
            case FlowNode.Single single -> attempt.spawn(name, preparer.apply(single.job()));
            case FlowNode.Batch batch -> {
                Stream<NewJob> jobs = batch.applyDefaults(batch.jobs()).stream().map(preparer);
                yield batch.open() ? attempt.openBatch(name, jobs) : attempt.spawnAll(name, jobs);
            }
            case FlowNode.Signal signal ->
                attempt.expectSignal(name, signal.signal(), JsonText.class, signal.timeout());
        };
        NodeOptions.Compensation compensation = node.options().compensation();
        if (handle instanceof Children children && compensation != null) {
            children.compensate(addTick(compensation.job()), compensation.resultsField());
        } else if (handle instanceof SignalWait<?> wait && wait.isDone()) {
            wait.join();
        }
        return handle;
    }

    private UnaryOperator<NewJob> createJobPreparer(NodeOptions options) {
        String field = options.resultsField();
        if (field == null) {
            return this::addTick;
        }
        options.after().forEach(this::requireKeptResult);
        Map<String, JsonText> results = progress.getResults(options.after());
        return job -> addTick(
                new NewJob(job.queue(), ResultsField.inject((JsonText) job.payload(), field, results), job.options()));
    }

    private void requireKeptResult(String name) {
        WorkflowInfo.Children children = progress.findChildren(name);
        if (children != null && children.counts().succeeded() > 0 && children.reason() != null) {
            throw new InvalidInputException(
                    "resultsField",
                    "the result of node \"" + name + "\" was not kept, because a flow keeps at most 16 MiB of results;"
                            + " store large results elsewhere");
        }
    }

    /** The jobs of a scheduled flow see its tick, which tells them the period to process. */
    private NewJob addTick(NewJob job) {
        Origin origin = attempt.origin();
        String schedule = origin.schedule();
        var scheduledFor = origin.scheduledFor();
        return schedule == null || scheduledFor == null
                ? job
                : job.with(options -> options.origin(Origin.NONE.tick(schedule, scheduledFor)));
    }

    private static String describeCancellation(WorkflowInfo.Children children) {
        return children.counts().cancelled() > 0 && children.reason() != null ? " (" + children.reason() + ")" : "";
    }

    private RuntimeException createFailure(List<String> failedNodes) {
        List<String> problems = new ArrayList<>();
        WorkflowInfo.Children firstFailedChildren = null;
        for (String name : failedNodes) {
            WorkflowInfo.Children children = progress.findChildren(name);
            if (children == null) {
                // A job that dies directly after a timed-out join starts that wait again when it is replayed.
                ((SignalWait<?>) getHandle(name)).join();
                problems.add("node \"" + name + "\" timed out waiting for its signal");
            } else {
                NodeState state = progress.plan().states().get(name);
                problems.add("node \"" + name + "\" is " + state + describeCancellation(children));
                firstFailedChildren = firstFailedChildren == null ? children : firstFailedChildren;
            }
        }
        String message = String.join("; ", problems);
        return firstFailedChildren == null
                ? attempt.giveUp(message)
                : new ChildFailedException(firstFailedChildren.name(), firstFailedChildren.counts(), message);
    }
}
