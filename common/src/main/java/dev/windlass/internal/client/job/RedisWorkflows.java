package dev.windlass.internal.client.job;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.job.JobStore;
import dev.windlass.internal.store.job.StoredJob;
import dev.windlass.internal.store.workflow.WorkflowReader.StoredWorkflow;
import dev.windlass.internal.store.workflow.WorkflowStores;
import dev.windlass.internal.text.Strings;
import dev.windlass.job.Job;
import dev.windlass.job.NewJob;
import dev.windlass.job.Page;
import dev.windlass.spi.worker.JobId;
import dev.windlass.spi.workflow.WorkflowEntry;
import dev.windlass.workflow.ChildInfo;
import dev.windlass.workflow.ChildState;
import dev.windlass.workflow.WorkflowInfo;
import dev.windlass.workflow.Workflows;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Implements {@link Workflows} on the store. */
public final class RedisWorkflows implements Workflows {
    private final JobStore jobs;
    private final WorkflowStores stores;

    /** The position of a child: the index of its entry, and its own index there. */
    private record Cursor(int entryIndex, long childIndex) {
        static Cursor parse(@Nullable String text) {
            if (text == null) {
                return new Cursor(0, 0);
            }
            if (!text.matches("\\d{1,5}\\.\\d{1,9}")) {
                throw new InvalidInputException(
                        "cursor", "expected the cursor of an earlier page, got " + Strings.quote(text));
            }
            int dot = text.indexOf('.');
            return new Cursor(Integer.parseInt(text.substring(0, dot)), Long.parseLong(text.substring(dot + 1)));
        }

        String format() {
            return entryIndex + "." + childIndex;
        }
    }

    public RedisWorkflows(ScriptExecutor redis, WorkflowStores stores) {
        this.jobs = new JobStore(redis);
        this.stores = stores;
    }

    private StoredWorkflow readWorkflow(JobId id) {
        return stores.reader().findWorkflow(id).orElseThrow(id::notFound);
    }

    @Override
    public WorkflowInfo get(String id) {
        StoredWorkflow stored = readWorkflow(JobId.parse(id));
        return stored.snapshot().toInfo(stored.waitKeys(), stored.compensated());
    }

    @Override
    public Page<ChildInfo> listChildren(
            String id, @Nullable String name, @Nullable ChildState state, int limit, @Nullable String cursor) {
        Validation.range("limit", limit, 1, Page.MAX_LIMIT);
        Cursor start = Cursor.parse(cursor);
        JobId parent = JobId.parse(id);
        List<Map.Entry<String, WorkflowEntry>> entries =
                List.copyOf(readWorkflow(parent).snapshot().entries().entrySet());
        List<ChildInfo> children = new ArrayList<>();
        for (int i = start.entryIndex(); i < entries.size(); i++) {
            if (entries.get(i).getValue() instanceof WorkflowEntry.Children entry && matches(entry, name, state)) {
                long from = i == start.entryIndex() ? start.childIndex() : 0;
                long next = stores.reader()
                        .listChildren(parent, entries.get(i).getKey(), entry, state, from, limit, children);
                if (next < entry.counts().total()) {
                    return new Page<>(children, new Cursor(i, next).format());
                }
            }
        }
        return new Page<>(children, null);
    }

    private static boolean matches(WorkflowEntry.Children entry, @Nullable String name, @Nullable ChildState state) {
        return entry.kind() != WorkflowEntry.ChildKind.COMPENSATION
                && (name == null || name.equals(entry.name()))
                && (state == null || entry.counts().getCount(state) > 0);
    }

    @Override
    public List<String> addToBatch(
            String id, String name, Collection<? extends Job> added, @Nullable String idempotencyKey) {
        JobId parent = JobId.parse(id);
        StoredJob stored = jobs.read(parent.queue(), List.of(parent.local()), JobStore.Detail.SEARCH)
                .getFirst()
                .orElseThrow(parent::notFound);
        return stores.createSender()
                .addToBatch(
                        stored,
                        name,
                        added.stream().map(NewJob::of).toList(),
                        idempotencyKey == null ? null : Validation.key("idempotencyKey", idempotencyKey));
    }

    @Override
    public void closeBatch(String id, String name) {
        stores.createSender().closeBatch(JobId.parse(id), name);
    }
}
