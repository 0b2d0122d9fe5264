package dev.windlass.cli.admin;

import dev.windlass.Windlass;
import dev.windlass.cli.config.Config;
import dev.windlass.error.InvalidInputException;
import dev.windlass.event.Subscription;
import dev.windlass.internal.json.Json;
import dev.windlass.queue.GroupSettings;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.QueueSettings;
import dev.windlass.schedule.Schedule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What applying a file comes to. Making it reads the whole file and writes nothing. */
final class Plan {
    enum Action {
        CREATE,
        UPDATE,
        REMOVE,
        KEEP
    }

    /** Even what is kept is stored, since that counts as the latest declaration and records the owner. */
    record Step(Action action, String kind, String name, String detail, Runnable store) {}

    private final Windlass windlass;
    private final @Nullable String owner;
    private final boolean prune;
    private final List<Step> steps = new ArrayList<>();

    private Plan(Windlass windlass, @Nullable String owner, boolean prune) {
        this.windlass = windlass;
        this.owner = owner;
        this.prune = prune;
    }

    /** Settings come first, so that no event or tick makes a job before its queue has them. */
    static List<Step> of(Config config, Windlass windlass, boolean prune) {
        if (prune && config.owner() == null) {
            throw new InvalidInputException(
                    "--prune",
                    "needs an owner in the file, to tell its things from others'; add a line such as \"owner: shop\"");
        }
        Map<String, QueueSettings> queues = new LinkedHashMap<>();
        config.queues()
                .forEach((name, queue) -> queues.put(name, queue.settings().get()));
        List<Subscription> subscriptions = config.subscriptions();
        List<Schedule> schedules = config.schedules();

        Plan plan = new Plan(windlass, config.owner(), prune);
        plan.queues(queues);
        config.queues()
                .forEach((name, queue) -> plan.addGroups(name, queue.groups().get()));
        plan.subscriptions(subscriptions);
        plan.schedules(schedules);
        return plan.steps;
    }

    private void queues(Map<String, QueueSettings> wanted) {
        Map<String, QueueInfo> stored = byName(windlass.queues().list().stream(), QueueInfo::name);
        wanted.forEach((name, settings) -> {
            QueueInfo queue = stored.remove(name);
            String detail = differences(queue == null ? QueueSettings.NONE : queue.settings(), settings);
            add(
                    action(queue, !detail.isEmpty()),
                    "queue",
                    name,
                    detail,
                    () -> windlass.queues().apply(name, settings, owner));
        });
        for (QueueInfo queue : stored.values()) {
            QueueSettings defaults =
                    QueueSettings.NAMES.stream().reduce(QueueSettings.NONE, QueueSettings::reset, QueueSettings::and);
            String detail = differences(queue.settings(), defaults);
            if (prunes(queue.owner()) && !detail.isEmpty()) {
                add(
                        Action.REMOVE,
                        "settings",
                        queue.name(),
                        detail,
                        () -> windlass.queues().apply(queue.name(), defaults, owner));
            }
        }
    }

    private void addGroups(String queue, Map<String, GroupSettings> declared) {
        Map<String, GroupSettings> stored =
                declared.isEmpty() || !windlass.queues().names().contains(queue)
                        ? Map.of()
                        : windlass.groups().listSettings(queue);
        declared.forEach((group, settings) -> {
            String detail = describeChanges(
                    stored.getOrDefault(group, GroupSettings.NONE).all(), settings.named());
            add(
                    detail.isEmpty() ? Action.KEEP : action(stored.get(group), true),
                    "group",
                    queue + " " + group,
                    detail,
                    () -> windlass.groups().apply(queue, group, settings));
        });
    }

    private void subscriptions(List<Subscription> wanted) {
        Map<String, Subscription> stored = byName(windlass.subscriptions().list().stream(), Subscription::type);
        for (Subscription subscription : wanted) {
            Subscription old = stored.remove(subscription.type());
            Action action = action(old, old != null && !old.queues().equals(subscription.queues()));
            add(
                    action,
                    "subscription",
                    subscription.type(),
                    String.join(", ", subscription.queues()),
                    () -> windlass.subscriptions().apply(subscription));
        }
        stored.values().stream()
                .filter(old -> prunes(old.owner()))
                .forEach(old -> add(
                        Action.REMOVE,
                        "subscription",
                        old.type(),
                        "",
                        () -> windlass.subscriptions().delete(old.type())));
    }

    private void schedules(List<Schedule> wanted) {
        Map<String, Optional<String>> owners = new TreeMap<>();
        windlass.schedules().stream().forEach(old -> owners.put(old.id(), Optional.ofNullable(old.owner())));
        for (Schedule schedule : wanted) {
            Action action =
                    action(owners.remove(schedule.id()), windlass.schedules().wouldChange(schedule, owner));
            String detail =
                    schedule.toString().substring(schedule.id().length() + 1).strip();
            add(
                    action,
                    "schedule",
                    schedule.id(),
                    detail,
                    () -> windlass.schedules().apply(schedule, owner));
        }
        owners.forEach((id, itsOwner) -> {
            if (prunes(itsOwner.orElse(null))) {
                add(
                        Action.REMOVE,
                        "schedule",
                        id,
                        "",
                        () -> windlass.schedules().delete(id));
            }
        });
    }

    private void add(Action action, String kind, String name, String detail, Runnable store) {
        steps.add(new Step(action, kind, name, detail, store));
    }

    private boolean prunes(@Nullable String itsOwner) {
        return prune && Objects.equals(owner, itsOwner);
    }

    private static Action action(@Nullable Object stored, boolean differs) {
        return stored == null ? Action.CREATE : differs ? Action.UPDATE : Action.KEEP;
    }

    private static String differences(QueueSettings stored, QueueSettings declared) {
        return describeChanges(stored.all(), declared.named());
    }

    private static String describeChanges(
            Map<String, @Nullable Object> stored, Map<String, @Nullable Object> declared) {
        List<String> changes = new ArrayList<>();
        declared.forEach((name, value) -> {
            String before = Json.text(stored.get(name));
            if (!before.equals(Json.text(value))) {
                changes.add(name + " " + before + " -> " + Json.text(value));
            }
        });
        return String.join(", ", changes);
    }

    private static <T> Map<String, T> byName(Stream<T> things, Function<T, String> name) {
        return things.collect(Collectors.toMap(name, thing -> thing, (first, second) -> first, TreeMap::new));
    }
}
