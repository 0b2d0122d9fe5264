package dev.windlass.internal.client;

import static java.util.Objects.requireNonNull;

import dev.windlass.audit.Audit;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.job.JobStore;
import dev.windlass.internal.store.job.PreparedJob;
import dev.windlass.internal.store.namespace.QueueRegistry;
import dev.windlass.internal.store.namespace.UpdateMode;
import dev.windlass.internal.store.queue.GroupStore;
import dev.windlass.internal.store.queue.GroupStore.ConfigureRequest;
import dev.windlass.internal.store.queue.GroupStore.StoredGroup;
import dev.windlass.internal.store.queue.QueueStore.ConfigureResponse;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.util.Futures;
import dev.windlass.queue.GroupInfo;
import dev.windlass.queue.GroupSettings;
import dev.windlass.queue.Groups;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Implements {@link Groups}, and records each change in the audit log. */
public final class RedisGroups implements Groups {
    private final GroupStore store;
    private final JobStore jobs;
    private final QueueRegistry registry;
    private final Audit audit;

    public RedisGroups(ScriptExecutor redis, Audit audit) {
        this.store = new GroupStore(redis);
        this.jobs = new JobStore(redis);
        this.registry = new QueueRegistry(redis);
        this.audit = audit;
    }

    @Override
    public GroupInfo get(String queue, String group) {
        registry.select(queue);
        StoredGroup stored = store.read(queue, List.of(computeDigest(group))).getFirst();
        return toInfo(queue, group, stored, store.readRunningCounts(queue));
    }

    @Override
    public List<GroupInfo> listBusiest(String queue, int limit) {
        Validation.range("limit", limit, 1, MAX_LIMIT);
        registry.select(queue);
        List<StoredGroup> running = store.readRunningCounts(queue);
        List<String> digests = Stream.concat(store.readLargestBacklogs(queue).stream(), running.stream())
                .collect(Collectors.toMap(StoredGroup::digest, group -> group.waiting() + group.running(), Long::sum))
                .entrySet()
                .stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(limit)
                .map(Map.Entry::getKey)
                .toList();
        return describeGroups(queue, store.read(queue, digests), running).stream()
                .sorted(Comparator.comparingLong((GroupInfo group) -> -group.waiting() - group.running())
                        .thenComparing(GroupInfo::name))
                .toList();
    }

    @Override
    public List<GroupInfo> listOpenCircuits(String queue, int limit) {
        Validation.range("limit", limit, 1, MAX_LIMIT);
        registry.select(queue);
        return describeGroups(queue, store.readOpenCircuits(queue, limit), store.readRunningCounts(queue));
    }

    @Override
    public SortedMap<String, GroupSettings> listSettings(String queue) {
        registry.select(queue);
        SortedMap<String, GroupSettings> settings = new TreeMap<>();
        store.readSettings(queue).forEach(group -> settings.put(requireNonNull(group.name()), group.settings()));
        return settings;
    }

    @Override
    public GroupInfo update(String queue, String group, GroupSettings settings) {
        changeSettings(queue, group, settings, UpdateMode.SET);
        return get(queue, group);
    }

    @Override
    public List<String> declare(String queue, String group, GroupSettings settings) {
        return changeSettings(queue, group, settings, UpdateMode.DECLARE);
    }

    @Override
    public List<String> apply(String queue, String group, GroupSettings settings) {
        return changeSettings(queue, group, settings, UpdateMode.APPLY);
    }

    @Override
    public GroupInfo pause(String queue, String group) {
        return setPaused(queue, group, true);
    }

    @Override
    public GroupInfo resume(String queue, String group) {
        return setPaused(queue, group, false);
    }

    private GroupInfo setPaused(String queue, String group, boolean paused) {
        registry.select(queue);
        GroupSettings settings = GroupSettings.NONE.paused(paused);
        configure(queue, new ConfigureRequest(computeDigest(group), group, settings, UpdateMode.SET, !paused));
        audit.record(paused ? "group.pause" : "group.resume", queue, Strings.quote(group));
        return get(queue, group);
    }

    private List<String> changeSettings(String queue, String group, GroupSettings settings, UpdateMode mode) {
        Validation.name("queue", queue);
        ConfigureRequest request = new ConfigureRequest(computeDigest(group), group, settings, mode, false);
        // A declaration that changes nothing must not register a deleted queue again.
        if (mode != UpdateMode.DECLARE) {
            Futures.join(registry.add(queue));
        }
        List<String> changedSettings = configure(queue, request);
        if (!changedSettings.isEmpty()) {
            audit.record("group.set", queue, Strings.quote(group) + " " + settings);
        }
        return changedSettings;
    }

    private List<String> configure(String queue, ConfigureRequest request) {
        ConfigureResponse response = store.configure(queue, request);
        if (response.needsRegistration()) {
            Futures.join(registry.add(queue));
        }
        return response.changedSettings();
    }

    /** Leaves out a group that has no settings and no job left, since nothing then has its name. */
    private List<GroupInfo> describeGroups(String queue, List<StoredGroup> groups, List<StoredGroup> running) {
        Map<String, String> jobIds = new HashMap<>();
        Stream.concat(running.stream(), groups.stream())
                .filter(group -> group.jobId() != null)
                .forEach(group -> jobIds.put(group.digest(), group.jobId()));
        List<String> jobIdsToRead = groups.stream()
                .filter(group -> group.name() == null && jobIds.containsKey(group.digest()))
                .map(group -> jobIds.get(group.digest()))
                .toList();
        Map<String, String> names = readGroupNames(queue, jobIdsToRead);
        return groups.stream()
                .flatMap(group -> Stream.ofNullable(group.name() != null ? group.name() : names.get(group.digest()))
                        .map(name -> toInfo(queue, name, group, running)))
                .toList();
    }

    /** Returns the names of the jobs' groups, by digest. */
    private Map<String, String> readGroupNames(String queue, List<String> jobIds) {
        Map<String, String> names = new HashMap<>();
        for (List<String> unread = jobIds; !unread.isEmpty(); ) {
            var found = jobs.read(queue, unread, JobStore.Detail.SEARCH);
            found.stream()
                    .flatMap(Optional::stream)
                    .flatMap(job -> Stream.ofNullable(job.options().group()))
                    .forEach(name -> names.put(computeDigest(name), name));
            unread = unread.subList(found.size(), unread.size());
        }
        return names;
    }

    private static GroupInfo toInfo(String queue, String name, StoredGroup group, List<StoredGroup> running) {
        long runningCount = running.stream()
                .filter(page -> page.digest().equals(group.digest()))
                .mapToLong(StoredGroup::running)
                .sum();
        return new GroupInfo(
                queue, name, group.settings(), group.waiting(), runningCount, group.throttledUntil(), group.circuit());
    }

    private static String computeDigest(String group) {
        return PreparedJob.groupName(Validation.key("group", group));
    }
}
