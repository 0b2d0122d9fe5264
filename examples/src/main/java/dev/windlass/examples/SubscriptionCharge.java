package dev.windlass.examples;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;

import dev.windlass.Windlass;
import dev.windlass.job.Enqueued;
import dev.windlass.job.Job;
import dev.windlass.job.JobQueue;
import dev.windlass.queue.QueueSettings;
import dev.windlass.retry.Backoff;
import dev.windlass.worker.Worker;
import dev.windlass.worker.handler.Handler;
import java.io.IOException;
import java.time.YearMonth;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Bills a subscription once, though the job is enqueued twice, the gateway's answer is lost, and the receipt fails. */
public final class SubscriptionCharge {
    @JobQueue("charge-subscription")
    record Charge(long subscription, YearMonth month, long cents) implements Job {}

    /** Stands in for a payment gateway. Like a real one, it makes one charge for each key. */
    static final class Gateway {
        final Map<String, Long> charges = new ConcurrentHashMap<>();
        final AtomicInteger calls = new AtomicInteger();

        String charge(String key, long cents) throws IOException {
            charges.putIfAbsent(key, cents);
            if (calls.incrementAndGet() == 1) {
                throw new IOException("the money was taken, but the answer was lost");
            }
            return "ch_" + key;
        }
    }

    private SubscriptionCharge() {}

    public static void main(String[] args) throws Exception {
        Demo.run(SubscriptionCharge::run);
    }

    static void run(Windlass windlass, Consumer<String> say) {
        var gateway = new Gateway();
        Handler<Charge> bill = (job, attempt) -> {
            // The key makes a repeated call harmless, and the step ends the calls once one has been answered.
            String charge =
                    attempt.step("charge", String.class, () -> gateway.charge(attempt.idempotencyKey(), job.cents()));
            if (attempt.number() == 2) {
                throw new IOException("the receipt could not be sent");
            }
            say.accept("Sent the receipt for " + charge + " on attempt " + attempt.number());
        };
        // A month's key has to be remembered for as long as anything could ask for that month again.
        UnaryOperator<QueueSettings> settings =
                s -> s.idempotencyWindow(ofDays(90)).backoff(Backoff.of(ofMillis(100)));

        try (var worker = Worker.on(windlass)
                .handle(Charge.class, bill, o -> o.settings(settings))
                .start()) {

            var charge = new Charge(7, YearMonth.of(2030, 1), 1900);
            String key = charge.subscription() + "/" + charge.month();
            Enqueued first = windlass.enqueue(charge, o -> o.idempotencyKey(key));
            windlass.jobs().await(first.id(), Demo.TIMEOUT);

            Enqueued again = windlass.enqueue(charge, o -> o.idempotencyKey(key));
            say.accept("Enqueued again, which is a duplicate: " + again.duplicate());
        }
        say.accept("The gateway had " + gateway.calls + " calls, and charged " + gateway.charges);
    }
}
