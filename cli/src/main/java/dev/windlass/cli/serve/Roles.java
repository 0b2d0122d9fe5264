package dev.windlass.cli.serve;

import dev.windlass.Windlass;
import dev.windlass.api.ApiOptions;
import dev.windlass.api.ApiServer;
import dev.windlass.api.HealthServer;
import dev.windlass.cli.config.Config;
import dev.windlass.cli.config.Resources;
import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Exit;
import dev.windlass.health.Health;
import dev.windlass.jdbc.RunLog;
import dev.windlass.jdbc.RunLogWriter;
import dev.windlass.schedule.Schedule;
import dev.windlass.scheduler.Scheduler;
import dev.windlass.scheduler.SchedulerBuilder;
import dev.windlass.scheduler.SchedulerMetrics;
import dev.windlass.scheduler.alert.AlertMetrics;
import dev.windlass.scheduler.alert.Alerts;
import dev.windlass.scheduler.alert.Channel;
import dev.windlass.spi.DeclarationSync;
import dev.windlass.worker.FlowWorker;
import dev.windlass.worker.Worker;
import dev.windlass.worker.WorkerBuilder;
import dev.windlass.worker.WorkerMetrics;
import dev.windlass.worker.command.CommandHandler;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The roles of one process. A command first says which it wants, which reads all that they need of the file, and then
 * calls {@link #start}. So a slip in the file starts nothing, and the order of starting and stopping is all here.
 */
final class Roles {
    private static final Logger LOG = LoggerFactory.getLogger(Roles.class);

    private final Resources resources;
    private final Config config;
    private final Windlass windlass;
    private final Declarations declarations;
    private final Meters metrics = new Meters();
    private final List<Supplier<Health>> healths = new CopyOnWriteArrayList<>();
    private volatile Health phase = Health.notReady("the process is starting");
    private @Nullable ApiOptions api;
    private @Nullable Integer healthPort;
    private @Nullable WorkerBuilder worker;
    private @Nullable SchedulerBuilder scheduler;
    private List<Channel> channels = List.of();
    private @Nullable DataSource runLogDatabase;
    private int apiPort;

    Roles(Connection connection, Config config, Resources resources) {
        this.resources = resources;
        this.config = config;
        this.windlass = resources.add(connection.open());
        this.declarations = new Declarations(windlass, config);
    }

    /** Runs what the first argument starts until the process is told to stop, and then stops it. */
    static int serve(Consumer<Resources> start) throws InterruptedException {
        CountDownLatch stop = new CountDownLatch(1);
        Signals.onStop(stop::countDown);
        try (Resources resources = new Resources()) {
            // For the other ways out: a closed terminal, or a plug-in that calls System.exit.
            Runtime.getRuntime().addShutdownHook(new Thread(resources::close, "windlass-stop"));
            start.accept(resources);
            stop.await();
            LOG.info("Stopping");
        }
        LOG.info("Stopped");
        return Exit.DONE;
    }

    void api(ListenOptions listen) {
        api = new ApiOptions(
                listen.host(),
                listen.port(),
                listen.basePath(),
                listen.tokens(),
                config.hooks(),
                this::health,
                metrics);
    }

    void healthPort(HealthOptions options) {
        healthPort = options.port().orElse(null);
    }

    /** Returns the worker's description, to which more handlers may be added. One with none is not started. */
    WorkerBuilder worker(WorkOptions options) {
        WorkerBuilder builder = options.describe(windlass, config, resources);
        declarations.ownQueues(builder.queues());
        declarations.subscriptions(builder);
        worker = builder;
        return builder;
    }

    /** Declares the file's queues that this process does not run, too. */
    void otherQueues() {
        declarations.queuesOtherThan(worker == null ? Set.of() : worker.queues());
    }

    void scheduler() {
        scheduler = Scheduler.on(windlass);
        for (Schedule schedule : config.schedulesWithPings()) {
            if (schedule.pingUrl() != null) {
                scheduler.ping(schedule.id(), schedule.pingUrl());
            }
        }
        channels = config.alerts();
        runLogDatabase = config.runLog()
                .map(runLog -> runLog.createDataSource(Thread.currentThread().getContextClassLoader()))
                .orElse(null);
        declarations.schedules();
    }

    /**
     * Ports come first, so that one that is taken ends the process before it has claimed a job. They close last, so probes
     * are answered during the drain and a finishing job can still call the API. Ticks stop before the worker drains.
     */
    void start() {
        listen();
        DeclarationSync sync = resources.add(declarations.startSync(windlass.checkRedis()));
        healths.add(sync::health);
        if (worker != null && !worker.queues().isEmpty()) {
            Worker running = resources.add(scraped() ? WorkerMetrics.start(worker, metrics) : worker.start());
            healths.add(running::health);
            LOG.info("Worker {} runs {}", running.info().id(), String.join(", ", new TreeSet<>(worker.queues())));
        } else {
            healths.add(resources.add(FlowWorker.start(windlass))::health);
        }
        if (scheduler != null) {
            Scheduler running = resources.add(scheduler.start());
            healths.add(running::health);
            Alerts alerts = resources.add(Alerts.start(windlass, channels));
            healths.add(alerts::health);
            new SchedulerMetrics(running).bindTo(metrics);
            new AlertMetrics(alerts).bindTo(metrics);
            LOG.info("Scheduler {} has started", running.id());
        }
        if (runLogDatabase != null) {
            RunLogWriter writer = resources.add(RunLog.of(windlass).startWriterAndCreateTable(runLogDatabase));
            healths.add(writer::health);
        }
        resources.add(CommandHandler::expectShutdown);
        phase = Health.GOOD;
        resources.add(() -> phase = Health.notReady("the process is stopping"));
    }

    int apiPort() {
        return apiPort;
    }

    private boolean scraped() {
        return api != null || healthPort != null;
    }

    private void listen() {
        if (scraped()) {
            metrics.showJvm();
        }
        if (api != null || scheduler != null) {
            metrics.showQueues(windlass);
        }
        if (api != null) {
            apiPort = resources.add(ApiServer.start(windlass, api)).port();
            LOG.info("The API listens on {}, port {}", api.host(), apiPort);
        }
        if (healthPort != null) {
            HealthServer server = resources.add(
                    HealthServer.start(healthPort, this::health, () -> health().and(windlass.health()), metrics));
            LOG.info("Health and metrics are on port {}", server.port());
        }
    }

    private Health health() {
        return healths.stream().map(Supplier::get).reduce(phase, Health::and);
    }
}
