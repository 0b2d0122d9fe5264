package dev.windlass.testkit;

import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import java.util.List;

/** A child or a batch that a {@link TestJob} has spawned. No handler runs it: the test decides how its jobs end. */
public final class TestChildren {
    private final MemoryWorkflow workflow;
    private final MemoryChildren children;
    private final PayloadCodec codec;

    TestChildren(MemoryWorkflow workflow, MemoryChildren children, PayloadCodec codec) {
        this.workflow = workflow;
        this.children = children;
        this.codec = codec;
    }

    /** The jobs in order, each with its queue, its options and a {@link JsonText} payload. */
    public List<NewJob> jobs() {
        return List.copyOf(children.jobs);
    }

    /** The payloads, as a handler of {@code type} would get them. */
    public <T> List<T> payloads(Class<T> type) {
        return children.jobs.stream()
                .map(job -> codec.decodePayload((JsonText) job.payload(), type, null))
                .toList();
    }

    /** Makes every unfinished job succeed. */
    public TestChildren succeed() {
        children.succeededCount += requireUnfinished(1);
        workflow.recordChange(children);
        return this;
    }

    /** Makes a single child succeed with this result. */
    public TestChildren succeed(Object result) {
        if (children.toEntry().isBatch()) {
            throw new IllegalStateException("batch \"" + children.name + "\" keeps no results; call succeed()");
        }
        requireUnfinished(1);
        children.result = codec.encode("result", result);
        return succeed();
    }

    /** Makes every unfinished job dead. */
    public TestChildren fail() {
        return fail(requireUnfinished(1));
    }

    /** Makes {@code jobCount} of the unfinished jobs dead. */
    public TestChildren fail(long jobCount) {
        requireUnfinished(jobCount);
        children.deadCount += jobCount;
        workflow.recordChange(children);
        return this;
    }

    /** Cancels every unfinished job, as an operator or an expiry does. */
    public TestChildren cancel() {
        children.cancelledCount += requireUnfinished(1);
        workflow.recordChange(children);
        return this;
    }

    /** Returns the number of unfinished jobs. */
    private long requireUnfinished(long minCount) {
        long unfinishedCount = children.getCounts().unfinished();
        if (unfinishedCount < minCount) {
            throw new AssertionError("expected at least " + minCount + " unfinished jobs in \"" + children.name
                    + "\", got " + children.getCounts());
        }
        return unfinishedCount;
    }
}
