package dev.windlass.spring;

import dev.windlass.Windlass;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.text.Strings;
import dev.windlass.schedule.Schedule;
import dev.windlass.spi.DeclarationSync;
import dev.windlass.worker.Worker;
import dev.windlass.worker.WorkerBuilder;
import dev.windlass.worker.WorkerPlugin;
import dev.windlass.worker.handler.AttemptListener;
import dev.windlass.worker.handler.HandlerOptions;
import dev.windlass.worker.handler.Middleware;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/**
 * What the application runs and schedules, from its annotations, beans and properties. It is worked out once all beans
 * exist, and even where the worker is turned off, so that a mistake stops every instance from starting.
 */
final class WorkPlan implements SmartInitializingSingleton {
    private final ConfigurableListableBeanFactory beans;
    private final Environment environment;
    private final WindlassProperties properties;
    private final Windlass windlass;
    private final WorkerBuilder worker;
    private final Map<String, Schedule> schedules = new LinkedHashMap<>();
    private final Map<String, String> methodKeyByScheduleId = new HashMap<>();
    private Set<String> disabledSchedules = Set.of();

    WorkPlan(
            ConfigurableListableBeanFactory beans,
            Environment environment,
            WindlassProperties properties,
            Windlass windlass) {
        WindlassProperties.Working working = properties.worker();
        this.beans = beans;
        this.environment = environment;
        this.properties = properties;
        this.windlass = windlass;
        this.worker = Worker.on(windlass)
                .owner(properties.owner())
                .lease(Durations.parse("windlass.worker.lease", working.lease()))
                .shutdownGrace(Durations.parse("windlass.worker.shutdown-grace", working.shutdownGrace()));
        Optional.ofNullable(working.maxConcurrency()).ifPresent(worker::maxConcurrency);
    }

    @Override
    public void afterSingletonsInstantiated() {
        AnnotatedBeans annotated = new AnnotatedBeans(beans, environment);
        annotated.served().forEach(served -> serve(served, served.method().jobType()));
        disabledSchedules = annotated.disabledQueues();
        if (ClassUtils.isPresent(
                "org.springframework.transaction.TransactionManager", WorkPlan.class.getClassLoader())) {
            worker.use(new TransactionMiddleware());
        }
        each(Middleware.class).forEach(worker::use);
        each(AttemptListener.class).forEach(worker::listen);
        each(WorkerPlugin.class).forEach(plugin -> plugin.register(worker, windlass));
        properties.queues().keySet().forEach(this::applyQueueProperties);
        Stream.concat(annotated.schedules().stream(), each(Schedule.class)).forEach(this::add);
        schedules
                .keySet()
                .forEach(id -> methodKeyByScheduleId.put(
                        id, annotated.methodKeyByScheduleId().getOrDefault(id, "")));
        beans.getBean(UnregisteredMethodCheck.class).setRegisteredBeanNames(annotated.beanNames());
    }

    /** Empty if there is nothing for it to do here. */
    Optional<WorkerBuilder> worker() {
        return properties.worker().enabled() && !worker.queues().isEmpty() ? Optional.of(worker) : Optional.empty();
    }

    /** Checks Redis, and stores the schedules before it returns or, if Redis is unavailable, in the background. */
    Optional<DeclarationSync> declareSchedules() {
        List<Runnable> declarations = new ArrayList<>();
        for (Schedule schedule : schedules.values()) {
            declarations.add(() -> windlass.schedules().declare(schedule, properties.owner()));
        }
        for (String id : disabledSchedules) {
            declarations.add(() -> windlass.schedules().undeclare(id));
        }
        return Optional.of(DeclarationSync.start(declarations, windlass.checkRedis()));
    }

    RecurringCleaner createRecurringCleaner() {
        return new RecurringCleaner(
                windlass,
                getApplicationName(),
                properties.owner(),
                methodKeyByScheduleId,
                methodKey -> AnnotatedBeans.isMethodInCode(beans.getBeanClassLoader(), methodKey));
    }

    private String getApplicationName() {
        return Optional.ofNullable(properties.owner())
                .or(() -> Optional.ofNullable(environment.getProperty("spring.application.name")))
                .orElseGet(() -> AutoConfigurationPackages.has(beans)
                        ? String.join(",", AutoConfigurationPackages.get(beans))
                        : "");
    }

    private void applyQueueProperties(String queue) {
        if (worker.queues().contains(queue)) {
            worker.configure(queue, options -> withProperties(queue, options));
        } else if (!disabledSchedules.contains(queue)) {
            throw new InvalidInputException(
                    "windlass.queues." + queue,
                    "no @JobHandler, @Recurring method or WorkerPlugin handles it; "
                            + Strings.hint(queue, worker.queues()));
        }
    }

    private void add(Schedule schedule) {
        if (schedules.putIfAbsent(schedule.id(), schedule) != null) {
            throw new InvalidInputException("", "two schedules are named \"" + schedule.id() + "\"; rename one");
        }
    }

    private <T> void serve(AnnotatedBeans.Served served, Class<T> type) {
        worker.handle(served.queue(), type, served.method()::handle, _ -> served.options());
        served.events().forEach(event -> worker.subscribe(event, served.queue()));
    }

    private HandlerOptions withProperties(String queue, HandlerOptions annotated) {
        try {
            return QueueProperties.applyTo(annotated, properties.queues().getOrDefault(queue, Map.of()));
        } catch (InvalidInputException e) {
            throw e.under("windlass.queues." + queue);
        }
    }

    private <T> Stream<T> each(Class<T> type) {
        return beans.getBeanProvider(type).orderedStream();
    }
}
