package dev.windlass.scheduler.internal;

import dev.windlass.Windlass;
import dev.windlass.error.StorageException;
import dev.windlass.health.Health;
import dev.windlass.internal.util.BackgroundTask;
import dev.windlass.internal.util.Ids;
import dev.windlass.scheduler.internal.leader.LeaderElection;
import dev.windlass.scheduler.internal.maintenance.QueueMaintenance;
import dev.windlass.scheduler.internal.maintenance.ScheduleChangeRecovery;
import dev.windlass.scheduler.internal.ping.PingSender;
import dev.windlass.scheduler.internal.tick.TickCounts;
import dev.windlass.scheduler.internal.tick.TickDispatcher;
import dev.windlass.spi.scheduler.SchedulerStore;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running scheduler: its background tasks, and the order in which they start and stop. */
public final class SchedulerEngine {
    private static final Logger LOG = LoggerFactory.getLogger(SchedulerEngine.class);
    private static final Duration STANDBY_WAIT = Duration.ofSeconds(1);

    private final String id = createId();
    private final TickDispatcher dispatcher;
    private final LeaderElection election;
    private final @Nullable PingSender pings;
    private final BackgroundTask dispatcherTask;
    private final BackgroundTask electionTask;
    private final List<BackgroundTask> leaderTasks = new ArrayList<>();
    private final List<SchedulerStore.Subscription> subscriptions = new ArrayList<>();

    public SchedulerEngine(Windlass windlass, SchedulerStore store, Map<String, URI> pingUrls) {
        TaskWaker dispatcherWaker = new TaskWaker();
        TaskWaker electionWaker = new TaskWaker();
        TaskWaker maintenanceWaker = new TaskWaker();
        TaskWaker pingWaker = new TaskWaker();
        TaskWaker recoveryWaker = new TaskWaker();
        QueueMaintenance maintenance = new QueueMaintenance(windlass, store, maintenanceWaker);
        ScheduleChangeRecovery recovery = new ScheduleChangeRecovery(store, windlass.workers(), recoveryWaker);
        Runnable onTakeover = () -> {
            maintenance.requestFullScan();
            pingWaker.run();
        };
        dispatcher = new TickDispatcher(store, dispatcherWaker);
        election = new LeaderElection(store, id, dispatcher, onTakeover, recovery::addWork);
        pings = pingUrls.isEmpty() ? null : new PingSender(store, pingUrls, election::isLeader, pingWaker);

        subscriptions.add(dispatcher.subscribe());
        subscriptions.add(maintenance.subscribe(election::isLeader));
        subscriptions.add(store.subscribeToLeaderRelease(electionWaker));
        leaderTasks.add(maintenanceWaker.startTask(
                "queue maintenance", () -> election.isLeader() ? maintenance.runIteration() : STANDBY_WAIT));
        leaderTasks.add(recoveryWaker.startTask("schedule changes", recovery::runIteration));
        if (pings != null) {
            subscriptions.add(pings.subscribe());
            leaderTasks.add(pingWaker.startTask("pings", pings::runIteration));
        }
        dispatcherTask = dispatcherWaker.startTask("firing", dispatcher::runIteration);
        // Last, so that every other task is running when this scheduler takes over.
        electionTask = electionWaker.startTask("leader election", election::runIteration);
    }

    static String createId() {
        return "scheduler-" + ProcessHandle.current().pid() + "-" + Ids.next();
    }

    public String getId() {
        return id;
    }

    public boolean isLeader() {
        return election.isLeader();
    }

    public TickCounts getCounts() {
        return dispatcher.getCounts();
    }

    public Health getHealth() {
        Health firingHealth = dispatcher
                .getFailure()
                .map(error -> Health.notReady("some schedules cannot be fired: " + error.getMessage()))
                .orElse(Health.GOOD);
        return Stream.concat(Stream.of(dispatcherTask, electionTask), leaderTasks.stream())
                .map(BackgroundTask::health)
                .reduce(firingHealth.and(election.getHealth()), Health::and);
    }

    /** The leader's tasks stop while it still fires and holds the lock, so that its successor repeats none of their work. */
    public void close() {
        leaderTasks.forEach(BackgroundTask::close);
        if (pings != null) {
            runOrLogFailure("record its last pings", pings::flush);
        }
        electionTask.close();
        dispatcherTask.close();
        subscriptions.forEach(SchedulerStore.Subscription::close);
        runOrLogFailure("release the leader lock", election::close);
    }

    private void runOrLogFailure(String description, Runnable action) {
        try {
            action.run();
        } catch (StorageException e) {
            LOG.warn("Scheduler {} could not {}: {}", id, description, e.getMessage());
        }
    }
}
