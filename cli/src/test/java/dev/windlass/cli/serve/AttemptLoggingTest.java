package dev.windlass.cli.serve;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.windlass.Windlass;
import dev.windlass.job.NewJob;
import dev.windlass.testing.Namespace;
import dev.windlass.worker.Worker;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** The worker's logging is tested here because this module has a logging backend with an MDC. */
@Isolated("It configures a logger")
class AttemptLoggingTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Windlass windlass = namespace.connect();

    @Test
    void anAttemptRestoresTheMdcOfItsThread() throws Exception {
        BlockingQueue<Map<String, String>> contextsAfterAttempt = new LinkedBlockingQueue<>();
        namespace.closeLater(Worker.on(windlass)
                .handleOnLoop("mail", Integer.class, (_, attempt) -> {
                    MDC.put("addedByHandler", "yes");
                    attempt.loop().execute(() -> {
                        MDC.put("region", MDC.get("region") == null ? "first" : "preserved");
                        contextsAfterAttempt.add(MDC.getCopyOfContextMap());
                    });
                    throw attempt.giveUp("logged with the attempt's MDC");
                })
                .start());

        windlass.enqueue(NewJob.of("mail", 1));
        assertThat(contextsAfterAttempt.poll(60, SECONDS)).isEqualTo(Map.of("region", "first"));
        windlass.enqueue(NewJob.of("mail", 2));
        assertThat(contextsAfterAttempt.poll(60, SECONDS)).isEqualTo(Map.of("region", "preserved"));
    }

    @Test
    void aFailureIsLoggedWithoutItsUrlPathOrResponseBody() {
        String error = "POST https://hooks.example/services/Secret?token=Secret failed\nSecret response body";
        Logger logger = (Logger) LoggerFactory.getLogger("dev.windlass.attempts");
        ListAppender<ILoggingEvent> appender = new ListAppender<>();
        appender.start();
        logger.addAppender(appender);
        logger.setLevel(Level.WARN);
        namespace.closeLater(() -> {
            logger.detachAppender(appender);
            logger.setLevel(null);
        });
        namespace.closeLater(Worker.on(windlass)
                .handle("mail", Integer.class, (_, attempt) -> {
                    throw attempt.giveUp(error);
                })
                .start());

        String id = windlass.enqueue(NewJob.of("mail", 1)).id();

        assertThat(windlass.jobs().await(id, ofSeconds(60)).orElseThrow().error())
                .isEqualTo(error);
        assertThat(appender.list)
                .extracting(ILoggingEvent::getFormattedMessage)
                .filteredOn(message -> message.contains(id))
                .singleElement()
                .asString()
                .endsWith("(permanent-failure): POST https://hooks.example/# failed");
    }
}
