package dev.windlass.examples;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;

import dev.windlass.Windlass;
import dev.windlass.job.Enqueued;
import dev.windlass.retry.Backoff;
import dev.windlass.worker.Worker;
import dev.windlass.worker.handler.Handler;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** A sign-up publishes an event and returns. The email follows, even though the mail server is down at first. */
public final class WelcomeEmail {
    record UserCreated(String address) {}

    private WelcomeEmail() {}

    public static void main(String[] args) throws Exception {
        Demo.run(WelcomeEmail::run);
    }

    static void run(Windlass windlass, Consumer<String> say) {
        Handler<UserCreated> welcome = (user, attempt) -> {
            if (attempt.number() == 1) {
                throw new IOException("the mail server is down");
            }
            say.accept("Welcomed " + user.address() + " on attempt " + attempt.number());
        };
        Backoff quickly = Backoff.exponential(ofMillis(200), 2, ofMinutes(10));

        try (var worker = Worker.on(windlass)
                .subscribe("user.created", "welcome-email")
                .handle("welcome-email", UserCreated.class, welcome, o -> o.settings(s -> s.backoff(quickly)))
                .start()) {

            List<Enqueued> jobs = windlass.publish("user.created", new UserCreated("ada@example.com"));

            windlass.jobs().await(jobs.get(0).id(), Demo.TIMEOUT);
        }
    }
}
