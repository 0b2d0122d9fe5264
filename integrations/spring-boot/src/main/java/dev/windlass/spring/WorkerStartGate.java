package dev.windlass.spring;

import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;

/** Delays the worker until the {@code ApplicationRunner}s have returned, since handlers may need what those prepare. */
final class WorkerStartGate implements ApplicationListener<ApplicationReadyEvent> {
    /** Only a context that {@code SpringApplication} created has this bean, calls runners, and publishes the event. */
    private static final String ARGUMENTS_BEAN = "springApplicationArguments";

    private final ApplicationContext context;
    private volatile boolean open;

    WorkerStartGate(ApplicationContext context, boolean startAfterRunners) {
        this.context = context;
        this.open = !startAfterRunners || !context.containsLocalBean(ARGUMENTS_BEAN);
    }

    boolean isOpen() {
        return open;
    }

    @Override
    public void onApplicationEvent(ApplicationReadyEvent event) {
        // A child context's events reach its parent's listeners too.
        if (!open && event.getApplicationContext().equals(context)) {
            open = true;
            context.getBean(WindlassAutoConfiguration.WORKER_BEAN, Role.class).retryStart();
        }
    }
}
