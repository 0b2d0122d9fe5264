package dev.windlass.scheduler.alert;

import static java.time.Duration.ofSeconds;

import dev.windlass.Windlass;
import dev.windlass.health.Health;
import dev.windlass.internal.util.BackgroundTask;
import dev.windlass.internal.util.Ids;
import dev.windlass.internal.util.Timers;
import dev.windlass.scheduler.internal.alert.FindingsCache;
import dev.windlass.spi.scheduler.SchedulerStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Sends a message when a finding appears, each hour that it lasts, and when it clears. Run it in any number of processes:
 * one at a time writes to each channel, whether or not its scheduler leads.
 */
public final class Alerts implements AutoCloseable {
    private static final Duration RETRY_DELAY = ofSeconds(5);
    private static final Duration CLOSE_TIMEOUT = ofSeconds(10);

    private final List<Notifier> notifiers = new ArrayList<>();
    private final List<BackgroundTask> tasks = new ArrayList<>();

    private Alerts() {}

    /** Starts a thread for each channel, so that a slow one delays no other. Redis need not be up yet. */
    public static Alerts start(Windlass windlass, List<Channel> channels) {
        Alerts alerts = new Alerts();
        FindingsCache findings = new FindingsCache(windlass);
        SchedulerStore store = windlass.runtime().createSchedulerStore();
        for (int i = 0; i < channels.size(); i++) {
            var notifier =
                    new Notifier(store, channels.get(i), label(channels, i), digestChannel(channels, i), findings);
            alerts.notifiers.add(notifier);
            alerts.tasks.add(
                    BackgroundTask.start("alerts to " + notifier.label(), RETRY_DELAY, notifier::runIteration));
        }
        return alerts;
    }

    /** A channel's name, with its index among those of that name if it is not the first: {@code slack}, {@code slack-2}. */
    public static String label(List<Channel> channels, int index) {
        String name = channels.get(index).name();
        long before = channels.subList(0, index).stream()
                .filter(other -> other.name().equals(name))
                .count();
        return before == 0 ? name : name + "-" + (before + 1);
    }

    /** Identifies a channel in every scheduler. Two with one address may differ in a header, so each has its own digest. */
    static String digestChannel(List<Channel> channels, int index) {
        List<String> addresses = channels.stream()
                .map(channel -> channel.name() + " " + channel.address())
                .toList();
        String address = addresses.get(index);
        return Ids.digest(Collections.frequency(addresses.subList(0, index), address) + " " + address);
    }

    /** A channel that refuses messages is no fault of this process, so it shows only in the log and the metrics. */
    public Health health() {
        return tasks.stream().map(BackgroundTask::health).reduce(Health.GOOD, Health::and);
    }

    List<Notifier> notifiers() {
        return notifiers;
    }

    /** Lets messages that are under way finish, and hands the channels to a standby. */
    @Override
    public void close() {
        long deadline = System.nanoTime() + CLOSE_TIMEOUT.toNanos();
        notifiers.forEach(notifier -> notifier.stop(deadline));
        tasks.forEach(BackgroundTask::close);
        Timers.endsWithin(
                1000,
                CompletableFuture.allOf(
                        notifiers.stream().map(Notifier::releaseLock).toArray(CompletableFuture<?>[]::new)));
    }
}
