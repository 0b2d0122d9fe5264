package dev.windlass.cli.serve;

import dev.windlass.Windlass;
import dev.windlass.metrics.QueueMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a process shows at {@code /prometheus}. */
final class Meters extends PrometheusMeterRegistry {
    private volatile @Nullable QueueMetrics queues;

    Meters() {
        super(PrometheusConfig.DEFAULT);
    }

    void showJvm() {
        Stream.of(new JvmMemoryMetrics(), new JvmThreadMetrics(), new ProcessorMetrics(), new UptimeMetrics())
                .forEach(binder -> binder.bindTo(this));
    }

    /** Workers leave this out, since there may be hundreds of them, or none. */
    void showQueues(Windlass windlass) {
        QueueMetrics metrics = new QueueMetrics(windlass.queues());
        metrics.bindTo(this);
        queues = metrics;
    }

    @Override
    public String scrape() {
        Optional.ofNullable(queues).ifPresent(QueueMetrics::refresh);
        return super.scrape();
    }
}
