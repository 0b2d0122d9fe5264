package dev.windlass.spring;

import static java.time.Duration.ofMinutes;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.error.NotFoundException;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.Job;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobQueue;
import dev.windlass.localredis.TestRedis;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Applications with the starter, each in a namespace of its own. */
final class Applications {
    @JobQueue("receipts")
    record Receipt(long order) implements Job {}

    private Applications() {}

    static ApplicationContextRunner with(Class<?>... beans) {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(WindlassAutoConfiguration.class))
                .withUserConfiguration(beans)
                .withPropertyValues(
                        "windlass.redis=" + TestRedis.url(),
                        "windlass.namespace=test-" + Ids.next(),
                        "windlass.timeout=30s");
    }

    static JobInfo ended(Windlass windlass, String id) {
        return await().atMost(ofMinutes(1))
                .ignoreException(NotFoundException.class)
                .until(() -> windlass.jobs().get(id), job -> job.state().finished());
    }
}
