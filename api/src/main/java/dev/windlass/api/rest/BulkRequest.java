package dev.windlass.api.rest;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.api.auth.AuthorizedBulk;
import dev.windlass.api.problem.Problem;
import dev.windlass.api.server.Call;
import dev.windlass.api.server.JsonBody;
import dev.windlass.api.server.Query;
import dev.windlass.error.InvalidInputException;
import dev.windlass.error.TooLargeException;
import dev.windlass.internal.json.JsonField;
import dev.windlass.job.Bulk;
import dev.windlass.job.BulkChange;
import dev.windlass.job.JobAction;
import dev.windlass.job.JobFilter;
import dev.windlass.queue.Rate;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A request to change the jobs that its body or query selects, by a filter or by ids. */
final class BulkRequest {
    private static final int MAX_IDS = 1000;
    private static final List<String> FIELDS = Stream.concat(
                    JobFilter.NAMES.stream(), Stream.of("ids", "dryRun", "rate"))
            .toList();

    private final Call call;
    private final AuthorizedBulk bulkChanges;
    private final JobFilter filter;
    private final @Nullable List<String> ids;
    private final @Nullable Rate rate;
    private final boolean dryRun;

    BulkRequest(Call call) {
        this(call, JsonBody.withoutPayload(call.request().body()));
    }

    BulkRequest(Call call, JsonField body) {
        JsonField fields = mergeQuery(body, call.query()).object(FIELDS);
        rejectBlankConditions(fields);
        this.call = call;
        this.bulkChanges = AuthorizedBulk.of(call.client());
        this.filter = call.client()
                .jobs()
                .checkFilter(JobFilter.fromJson(fields.node(), call.client().now()));
        this.ids = fields.optional("ids").map(field -> readIds(call, field)).orElse(null);
        this.rate = readRate(fields);
        this.dryRun = fields.optional("dryRun").map(JsonField::bool).orElse(false);
        if (ids != null && !filter.equals(JobFilter.ANY)) {
            throw new InvalidInputException("ids", "give either ids or a filter, not both");
        }
    }

    static @Nullable Rate readRate(JsonField fields) {
        return fields.optional("rate")
                .map(field -> Rate.parse("rate", field.text()))
                .orElse(null);
    }

    /** The ids, or an empty list if a filter selects the jobs. */
    List<String> ids() {
        return requireNonNullElse(ids, List.of());
    }

    boolean dryRun() {
        return dryRun;
    }

    /** Stores the selection, and changes no job. */
    BulkChange select(JobAction action) {
        validate(action);
        return ids != null
                ? bulkChanges.select(action, ids)
                : bulkChanges.select(action, filter, this::abortIfDisconnected);
    }

    /** Selects and changes the jobs on the calling thread. The change stops if the connection closes. */
    Bulk.Result run(JobAction action) {
        if (dryRun && ids == null) {
            validate(action);
            return bulkChanges.count(action, filter, this::abortIfDisconnected);
        }
        String id = select(action).id();
        return dryRun
                ? bulkChanges.stop(id).toResult()
                : bulkChanges
                        .run(id, rate, change -> abortIfDisconnected(change.toResult()))
                        .requireCompleted()
                        .toResult();
    }

    private void validate(JobAction action) {
        if (action.requiresDeadJob() && filter.state() != null) {
            throw new InvalidInputException("state", "unknown field; only dead jobs are selected here");
        }
    }

    private void abortIfDisconnected(Bulk.Result counts) {
        if (call.request().isAbandoned()) {
            throw new Problem(503, "stopped after changing " + counts.changed() + " jobs; send it again for the rest")
                    .with("changed", counts.changed());
        }
    }

    private static List<String> readIds(Call call, JsonField field) {
        List<JsonField> items = field.items();
        if (items.size() > MAX_IDS) {
            throw new TooLargeException("ids", "expected at most " + MAX_IDS + "; split them, or use a filter");
        }
        return items.stream()
                .map(id -> call.client().permission().checkJob(id.text()))
                .distinct()
                .toList();
    }

    /** The filter may be in the query, so that a list's URL can be reused. */
    static JsonField mergeQuery(JsonField body, Query query) {
        ObjectNode merged = body.node().asObject().deepCopy();
        query.values().forEach((name, value) -> {
            if (merged.has(name)) {
                throw new InvalidInputException(name, "is in both the query and the body; remove one");
            }
            if (name.equals("all") || name.equals("dryRun")) {
                merged.put(name, query.flag(name));
            } else {
                merged.put(name, value);
            }
        });
        return JsonField.root(merged);
    }

    /** A listing ignores an empty condition, but here an unset variable in the caller's script would widen the change. */
    private static void rejectBlankConditions(JsonField fields) {
        for (String name : JobFilter.NAMES) {
            fields.optional(name).filter(condition -> condition.is("")).ifPresent(condition -> {
                throw condition.invalid("is empty; give it a value or leave it out");
            });
        }
    }
}
