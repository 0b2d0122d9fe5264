package dev.windlass.spring;

import dev.windlass.Windlass;
import dev.windlass.health.Health;
import dev.windlass.internal.util.BackgroundTask;
import dev.windlass.scheduler.Scheduler;
import dev.windlass.scheduler.alert.Alerts;
import dev.windlass.scheduler.alert.Channel;
import dev.windlass.spi.DeclarationSync;
import dev.windlass.worker.Worker;
import dev.windlass.worker.WorkerBuilder;
import java.util.Optional;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/** Provides the {@link Windlass} client, and runs a worker, a scheduler and alerts while the application runs. */
@AutoConfiguration
@EnableConfigurationProperties(WindlassProperties.class)
@Import({
    Meters.class,
    HealthIndicators.class,
    JdbcConfiguration.class,
    MissingJdbc.class,
    ApplicationRedis.class,
    DashboardConfiguration.class,
    MissingDashboard.class
})
public class WindlassAutoConfiguration {
    static final String WORKER_BEAN = "windlassWorker";

    @Bean
    @ConditionalOnMissingBean
    Windlass windlass(WindlassProperties properties, BeanFactory beans) {
        ClientConfigurer configurer = new ClientConfigurer(properties, beans);
        RedisTarget redis = configurer.selectRedis();
        return Windlass.connect(redis.url(), defaults -> configurer.configureOptions(defaults.tls(redis.tls())));
    }

    @Bean
    static UnregisteredMethodCheck windlassUnregisteredMethodCheck(ConfigurableListableBeanFactory beans) {
        return new UnregisteredMethodCheck(beans);
    }

    @Bean
    WorkPlan windlassPlan(
            ConfigurableListableBeanFactory beans,
            Environment environment,
            WindlassProperties properties,
            Windlass windlass) {
        return new WorkPlan(beans, environment, properties, windlass);
    }

    @Bean
    Role<DeclarationSync> windlassSchedules(WorkPlan plan) {
        return new Role<>(Role.LAST - 1, plan::declareSchedules, DeclarationSync::health);
    }

    @Bean
    Role<BackgroundTask> windlassRecurringCleaner(WorkPlan plan) {
        // Its failures are Redis's, which the client's health already reports.
        return new Role<>(
                Role.LAST, () -> Optional.of(plan.createRecurringCleaner().start()), _ -> Health.GOOD);
    }

    @Bean
    WorkerStartGate windlassWorkerStartGate(ApplicationContext context, WindlassProperties properties) {
        return new WorkerStartGate(context, properties.worker().startAfterRunners());
    }

    /** Runners may enqueue jobs and publish events, so the queue settings and subscriptions do not wait for the worker. */
    @Bean
    Role<DeclarationSync> windlassWorkerDeclarations(WorkPlan plan, WorkerStartGate gate) {
        return new Role<>(
                Role.LAST - 1,
                () -> plan.worker().filter(_ -> !gate.isOpen()).map(WorkerBuilder::declare),
                DeclarationSync::health);
    }

    @Bean(WORKER_BEAN)
    Role<Worker> windlassWorker(WorkPlan plan, WorkerStartGate gate, ObjectProvider<Meters> meters) {
        return new Role<>(
                Role.LAST,
                () -> plan.worker().filter(_ -> gate.isOpen()).map(worker -> {
                    Meters found = meters.getIfAvailable();
                    return found == null ? worker.start() : found.start(worker);
                }),
                Worker::health);
    }

    @Bean
    @ConditionalOnProperty(name = "windlass.scheduler.enabled", havingValue = "true", matchIfMissing = true)
    Role<Scheduler> windlassScheduler(Windlass windlass, ObjectProvider<Meters> meters) {
        return new Role<>(
                Role.LAST,
                () -> {
                    Scheduler scheduler = Scheduler.on(windlass).start();
                    meters.ifAvailable(found -> found.bind(scheduler, windlass));
                    return Optional.of(scheduler);
                },
                Scheduler::health);
    }

    @Bean
    @ConditionalOnProperty(name = "windlass.scheduler.enabled", havingValue = "true", matchIfMissing = true)
    Role<Alerts> windlassAlerts(Windlass windlass, ObjectProvider<Channel> channels, ObjectProvider<Meters> meters) {
        return new Role<>(
                Role.LAST,
                () -> {
                    Alerts alerts =
                            Alerts.start(windlass, channels.orderedStream().toList());
                    meters.ifAvailable(found -> found.bind(alerts));
                    return Optional.of(alerts);
                },
                Alerts::health);
    }
}
