package dev.windlass.flow;

import dev.windlass.error.ConflictException;
import dev.windlass.error.InvalidInputException;
import dev.windlass.error.NotFoundException;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.text.Strings;
import dev.windlass.job.Job;
import dev.windlass.job.JobOptions;
import dev.windlass.job.JobQueue;
import dev.windlass.job.NewJob;
import dev.windlass.json.CompositePayload;
import dev.windlass.json.JsonText;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A graph of jobs, batches and signals. A flow is itself a job with a built-in handler, so it can be enqueued, scheduled,
 * spawned, awaited and cancelled like any other. It is immutable, and each node is validated as it is added, so add a node
 * after the nodes that it depends on.
 *
 * {@snippet :
 * windlass.enqueue(Flow.of("month-end")
 *         .addAll("invoices", invoices)
 *         .add("summary", new SendSummary(), Flow.after("invoices")));
 * }
 *
 * @param nodes by name, with each node after all that it depends on
 */
@JobQueue(Flow.QUEUE)
public record Flow(String name, Map<String, FlowNode> nodes) implements Job, CompositePayload {
    /** The queue of every flow's own job. */
    public static final String QUEUE = "windlass.flows";

    /** The maximum number of nodes. A batch is one node, whatever its size. */
    public static final int MAX_NODES = 250;

    /** Accepts {@code nodes} in any order, and rejects a cycle or an unknown name in {@code after}. */
    public Flow {
        Validation.name("name", name);
        nodes = Collections.unmodifiableMap(FlowValidator.validateAndSort(nodes));
    }

    /** A flow with no nodes yet. Its name is a label, and need not be unique. */
    public static Flow of(String name) {
        return new Flow(name, Map.of());
    }

    /** Reads the JSON form, {@code {"name": ..., "nodes": {...}}}. Payloads are kept byte for byte. */
    public static Flow read(byte[] json) {
        return read(json, FlowReader.DEFAULT_NAME);
    }

    /** As {@link #read(byte[])}, with the name to use if the JSON has none. */
    public static Flow read(byte[] json, String defaultName) {
        return FlowReader.readFlow(json, defaultName);
    }

    /** Reads the JSON form with options for the flow's own job, such as {@code uniqueKey}. The payload is the {@code Flow}. */
    public static NewJob readJob(byte[] json) {
        return FlowReader.readJob(json);
    }

    /** The options of a node that starts when these nodes have succeeded. */
    public static NodeOptions after(String... nodeNames) {
        return new NodeOptions(List.of(nodeNames), RunOn.SUCCESS, null, null);
    }

    /** Adds a job that starts with the flow. */
    public Flow add(String nodeName, Job job) {
        return add(nodeName, job, NodeOptions.NONE);
    }

    public Flow add(String nodeName, Job job, NodeOptions options) {
        return withNode(nodeName, () -> new FlowNode.Single(NewJob.of(job), options));
    }

    /** Adds a batch of jobs of one queue. It succeeds when all of them have, so an empty batch succeeds at once. */
    public Flow addAll(String nodeName, Collection<? extends Job> jobs) {
        return addAll(nodeName, jobs, NodeOptions.NONE);
    }

    public Flow addAll(String nodeName, Collection<? extends Job> jobs, NodeOptions options) {
        List<NewJob> members = jobs.stream().map(NewJob::of).toList();
        String queue = members.isEmpty() ? null : members.getFirst().queue();
        return withNode(nodeName, () -> new FlowNode.Batch(queue, members, JobOptions.NONE, false, options));
    }

    /** Adds a batch that gets its jobs from {@link Flows#addJobs}, and cannot end before {@link Flows#closeBatch}. */
    public Flow addOpenBatch(String nodeName, String queue) {
        return addOpenBatch(nodeName, queue, NodeOptions.NONE);
    }

    public Flow addOpenBatch(String nodeName, String queue, NodeOptions options) {
        return withNode(nodeName, () -> new FlowNode.Batch(queue, List.of(), JobOptions.NONE, true, options));
    }

    /** Adds a wait for the signal that has the node's name. A null {@code timeout} waits indefinitely. */
    public Flow addSignal(String nodeName, @Nullable Duration timeout) {
        return addSignal(nodeName, timeout, NodeOptions.NONE);
    }

    public Flow addSignal(String nodeName, @Nullable Duration timeout, NodeOptions options) {
        return withNode(nodeName, () -> new FlowNode.Signal(nodeName, timeout, options));
    }

    /**
     * Returns the node, which was declared as an open batch.
     *
     * @throws NotFoundException if there is no such node
     * @throws ConflictException if the node is of another kind
     */
    public FlowNode.Batch getOpenBatch(String nodeName) {
        return switch (nodes.get(nodeName)) {
            case null ->
                throw new NotFoundException("the flow has no node " + Strings.quote(nodeName) + "; "
                        + Strings.hint(nodeName, nodes.keySet()));
            case FlowNode.Batch batch when batch.open() -> batch;
            default ->
                throw new ConflictException(
                        "node \"" + nodeName + "\" is not an open batch; declare it with \"open\": true");
        };
    }

    /** The queues of its nodes and their compensations, sorted. */
    public Set<String> queues() {
        Set<String> queues = new TreeSet<>();
        for (FlowNode node : nodes.values()) {
            if (node instanceof FlowNode.Single single) {
                queues.add(single.job().queue());
            } else if (node instanceof FlowNode.Batch batch && batch.queue() != null) {
                queues.add(batch.queue());
            }
            if (node.options().compensation() != null) {
                queues.add(node.options().compensation().job().queue());
            }
        }
        return queues;
    }

    @Override
    public JsonText toJson(Function<Object, JsonText> payloadEncoder) {
        return new FlowWriter(payloadEncoder).writeFlow(this);
    }

    /** Its name and node names, without payloads. */
    @Override
    public String toString() {
        return "flow " + name + " " + nodes.keySet();
    }

    private Flow withNode(String nodeName, Supplier<FlowNode> nodeFactory) {
        Map<String, FlowNode> extended = new LinkedHashMap<>(nodes);
        try {
            if (extended.put(nodeName, nodeFactory.get()) != null) {
                throw new InvalidInputException("", "is given twice; rename or remove one");
            }
        } catch (InvalidInputException e) {
            throw e.under(FlowValidator.formatPath(nodeName));
        }
        return new Flow(name, extended);
    }
}
