package dev.windlass.cli.serve;

import static java.util.Objects.requireNonNull;

import dev.windlass.Windlass;
import dev.windlass.cli.config.Config;
import dev.windlass.event.Subscription;
import dev.windlass.queue.QueueSettings;
import dev.windlass.spi.DeclarationSync;
import dev.windlass.worker.WorkerBuilder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** Collects the declarations that a role's configuration file makes at start-up. */
final class Declarations {

    private final Windlass windlass;
    private final Config config;
    private final List<Runnable> pending = new ArrayList<>();

    Declarations(Windlass windlass, Config config) {
        this.windlass = windlass;
        this.config = config;
    }

    /** A worker states its queues' settings itself, with those of its plug-ins. This says which of them are the file's. */
    void ownQueues(Collection<String> queues) {
        String owner = config.owner();
        queues.stream()
                .filter(queue -> owner != null && config.queues().containsKey(queue))
                .forEach(queue -> pending.add(() -> windlass.queues().declare(queue, QueueSettings.NONE, owner)));
        queues.stream().filter(config.queues()::containsKey).forEach(this::addGroups);
    }

    void queuesOtherThan(Set<String> served) {
        String owner = config.owner();
        config.queues().forEach((name, queue) -> {
            if (!served.contains(name)) {
                QueueSettings settings = queue.settings().get();
                pending.add(() -> windlass.queues().declare(name, settings, owner));
                addGroups(name);
            }
        });
    }

    private void addGroups(String queue) {
        requireNonNull(config.queues().get(queue))
                .groups()
                .get()
                .forEach(
                        (group, settings) -> pending.add(() -> windlass.groups().declare(queue, group, settings)));
    }

    /** Those with no owner go with the plug-ins' own, since two nameless declarations of one type undo each other. */
    void subscriptions(WorkerBuilder worker) {
        for (Subscription subscription : config.subscriptions()) {
            if (subscription.owner() == null && !worker.queues().isEmpty()) {
                worker.subscribe(subscription.type(), subscription.queues().toArray(String[]::new));
            } else {
                pending.add(() -> windlass.subscriptions().declare(subscription));
            }
        }
    }

    void schedules() {
        config.schedules()
                .forEach(schedule -> pending.add(() -> windlass.schedules().declare(schedule, config.owner())));
    }

    DeclarationSync startSync(boolean redisAvailable) {
        return DeclarationSync.start(List.copyOf(pending), redisAvailable);
    }
}
