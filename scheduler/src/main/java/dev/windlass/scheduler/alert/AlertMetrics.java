package dev.windlass.scheduler.alert;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** The messages that this process has sent to each channel, or failed to. */
public final class AlertMetrics implements MeterBinder {
    private final Alerts alerts;

    public AlertMetrics(Alerts alerts) {
        this.alerts = alerts;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        for (Notifier notifier : alerts.notifiers()) {
            Map.of("delivered", notifier.deliveredCount, "failed", notifier.failedCount)
                    .forEach((outcome, count) -> FunctionCounter.builder(
                                    "windlass.alerts.messages", count, AtomicLong::get)
                            .description("Tries at sending a message to a channel")
                            .tags("channel", notifier.label(), "outcome", outcome)
                            .register(registry));
        }
    }
}
