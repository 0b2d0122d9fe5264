package dev.windlass.model;

import static dev.windlass.job.JobState.DEAD;
import static dev.windlass.job.JobState.RETRYING;
import static dev.windlass.job.JobState.RUNNING;
import static dev.windlass.job.JobState.SCHEDULED;
import static dev.windlass.job.JobState.SUCCEEDED;
import static dev.windlass.job.JobState.WAITING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.dlq.Cause;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.queue.History;
import dev.windlass.spi.worker.JobId;
import dev.windlass.testing.RawQueue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares the raw keys, and what the client reads, with the model. */
record Inspector(World world, Model model) {
    void checkKeys(RawQueue raw) {
        Map<String, JobState> states = statesIn(raw);
        forgetTrimmed(states.keySet());
        Map<String, JobState> expected = new TreeMap<>();
        model.jobs.forEach((id, job) -> expected.put(id, job.state));
        assertThat(states).isEqualTo(expected);
        for (String key : List.of("records", "status", "notes", "results")) {
            Set<String> owners = raw.owners(key);
            assertThat(
                            key.equals("records")
                                    ? owners.equals(states.keySet())
                                    : states.keySet().containsAll(owners))
                    .as("%s belongs to the jobs", key)
                    .isTrue();
        }
        checkCounters(raw);
        checkHoldings(raw);
    }

    private static List<String> idsOf(List<String> entries) {
        return entries.stream().map(entry -> JobId.ofEntry("", entry).local()).toList();
    }

    private static Map<String, JobState> statesIn(RawQueue raw) {
        Map<String, JobState> states = new TreeMap<>();
        BiConsumer<String, JobState> found = (id, state) -> assertThat(states.put(id, state))
                .as("the other place of %s", id)
                .isNull();
        List<String> listed = new ArrayList<>(raw.members("waiting"));
        listed.removeAll(raw.members("gone"));
        Stream.of(listed, raw.members("lines"), raw.members("suspects"))
                .forEach(entries -> idsOf(entries).forEach(id -> found.accept(id, WAITING)));
        for (JobState state : List.of(SCHEDULED, RETRYING, DEAD)) {
            idsOf(raw.members(state.toString())).forEach(id -> found.accept(id, state));
        }
        raw.hash("running").keySet().forEach(id -> found.accept(id, RUNNING));
        // An element of the history ends with its ids, and still names the jobs that were deleted.
        String history = String.join("", raw.members("history"));
        raw.hash("status").forEach((id, status) -> {
            if (history.contains(id)) {
                found.accept(id, JobState.parse(LuaTable.unpack(status).text("state")));
            }
        });
        return states;
    }

    private void forgetTrimmed(Set<String> stored) {
        History limit = model.settings.history();
        for (ModelJob job : model.where(job -> job.inHistory() && !stored.contains(job.id))) {
            boolean crowded = model.endings.stream()
                            .filter(step -> step >= job.endedInStep)
                            .count()
                    > limit.maxJobs();
            assertThat(crowded || model.now() - job.endedAt >= limit.maxAge().toMillis())
                    .as("%s may leave the history", job)
                    .isTrue();
            model.jobs.remove(job.id);
        }
        assertThat(model.where(ModelJob::inHistory)).hasSizeLessThanOrEqualTo(limit.maxJobs());
    }

    private void checkCounters(RawQueue raw) {
        LuaTable queue = raw.counters();
        for (JobState state : List.of(SCHEDULED, WAITING, RUNNING, RETRYING, DEAD)) {
            assertThat(queue.message("counts").number(state.toString()))
                    .as("%s", state)
                    .isEqualTo(model.in(state).size());
        }
        assertThat(Stream.of("enqueued", "succeeded", "failedAttempts", "cancelled", "died")
                        .map(queue.message("totals")::number))
                .containsExactly(model.enqueued, model.succeeded, model.failedAttempts, model.cancelled, model.died);
        int gone = raw.members("gone").size();
        assertThat(queue.message("list").number("gone")).isEqualTo(gone);
        assertThat(queue.message("list").number("live"))
                .isEqualTo(raw.members("waiting").size() - gone);
        assertThat(queue.number("suspects")).isEqualTo(raw.members("suspects").size());
        assertThat(raw.members("causeCounts").isEmpty())
                .isEqualTo(model.in(DEAD).isEmpty());
        if (model.step % 10 == 0 && !model.in(DEAD).isEmpty()) {
            assertThat(world.windlass.dlq().summary(JobFilter.ANY.queue(world.queue)).stream()
                            .mapToLong(Cause::count)
                            .sum())
                    .isEqualTo(model.in(DEAD).size());
        }
    }

    private void checkHoldings(RawQueue raw) {
        assertThat(raw.hash("unique").values().stream().map(LuaTable::text).collect(Collectors.toSet()))
                .as("holders of unique keys")
                .isEqualTo(idsWhere(job -> job.options.uniqueKey() != null && !job.state.finished() && !job.behind));
        assertThat(Set.copyOf(raw.members("expiring")))
                .isEqualTo(idsWhere(job -> job.expires != Long.MAX_VALUE && !job.is(RUNNING)));
        assertThat(Set.copyOf(raw.members("ages"))).isEqualTo(Set.copyOf(idsOf(raw.members("lines"))));
        assertThat(tally(raw.hash("leases"), "jobs")).isEqualTo(tally(job -> job.is(RUNNING), job -> job.worker));
        Map<String, byte[]> groups = raw.hash("groups");
        groups.keySet().removeAll(idsWhere(job -> job.holdsPlace));
        assertThat(groups.keySet()).noneMatch(field -> field.length() == Ids.LENGTH);
        Map<String, Long> places = tally(groups, "places");
        places.values().removeIf(count -> count == 0);
        assertThat(places).isEqualTo(tally(job -> job.holdsPlace, job -> "g" + Ids.digest(job.options.group())));
    }

    private Set<String> idsWhere(Predicate<ModelJob> test) {
        return model.where(test).stream().map(job -> job.id).collect(Collectors.toSet());
    }

    private Map<String, Long> tally(Predicate<ModelJob> test, Function<ModelJob, String> by) {
        return model.where(test).stream().collect(Collectors.groupingBy(by, Collectors.counting()));
    }

    private static Map<String, Long> tally(Map<String, byte[]> hash, String field) {
        Map<String, Long> counts = new HashMap<>();
        hash.forEach((name, packed) -> counts.put(name, LuaTable.unpack(packed).number(field)));
        return counts;
    }

    void checkReads() {
        world.log("list");
        List<JobInfo> listed =
                world.windlass.jobs().stream(JobFilter.ANY.queue(world.queue)).toList();
        assertThat(listed)
                .extracting(JobInfo::id)
                .containsExactlyInAnyOrderElementsOf(
                        model.jobs.values().stream().map(world::idOf).toList());
        for (JobInfo info : listed) {
            ModelJob job = model.jobs.get(JobId.parse(info.id()).local());
            int attempts = job.attempts + (job.is(RUNNING) || job.is(SUCCEEDED) ? 1 : 0);
            assertThat(Arrays.asList(
                            info.state(),
                            info.payload().text(),
                            info.reason(),
                            info.attempts().size(),
                            info.group()))
                    .as("%s", job)
                    .isEqualTo(Arrays.asList(job.state, job.payload, job.reason, attempts, job.options.group()));
        }
    }
}
