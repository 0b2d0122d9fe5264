package dev.windlass.spring;

import dev.windlass.Windlass;
import dev.windlass.metrics.QueueMetrics;
import dev.windlass.scheduler.Scheduler;
import dev.windlass.scheduler.SchedulerMetrics;
import dev.windlass.scheduler.alert.AlertMetrics;
import dev.windlass.scheduler.alert.Alerts;
import dev.windlass.worker.Worker;
import dev.windlass.worker.WorkerBuilder;
import dev.windlass.worker.WorkerMetrics;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Optional;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Configuration;

/** Binds a role's meters as it starts. It is a bean only where there is Micrometer. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "io.micrometer.core.instrument.MeterRegistry")
class Meters {
    private final ObjectProvider<MeterRegistry> registries;

    Meters(ObjectProvider<MeterRegistry> registries) {
        this.registries = registries;
    }

    Worker start(WorkerBuilder worker) {
        return registryWithout("windlass.worker.")
                .map(registry -> WorkerMetrics.start(worker, registry))
                .orElseGet(worker::start);
    }

    /** As with the {@code windlass} command, whatever runs a scheduler shows the queues too. */
    void bind(Scheduler scheduler, Windlass windlass) {
        registryWithout("windlass.scheduler.").ifPresent(new SchedulerMetrics(scheduler)::bindTo);
        registries.ifUnique(new QueueMetrics(windlass.queues())::bindTo);
    }

    void bind(Alerts alerts) {
        registryWithout("windlass.alerts.").ifPresent(new AlertMetrics(alerts)::bindTo);
    }

    /** A context can be stopped and started again, and a meter that was left in place would read the role that stopped. */
    private Optional<MeterRegistry> registryWithout(String prefix) {
        Optional<MeterRegistry> found = Optional.ofNullable(registries.getIfUnique());
        found.ifPresent(registry -> registry.getMeters().stream()
                .filter(meter -> meter.getId().getName().startsWith(prefix))
                .forEach(registry::remove));
        return found;
    }
}
