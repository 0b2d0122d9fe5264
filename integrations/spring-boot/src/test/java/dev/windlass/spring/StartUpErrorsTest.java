package dev.windlass.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.windlass.cron.Cron;
import dev.windlass.json.JsonText;
import dev.windlass.spring.Applications.Receipt;
import dev.windlass.worker.handler.Attempt;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Async;

class StartUpErrorsTest {
    static class Good {
        @JobHandler
        void run(Receipt job) {}
    }

    static class Second {
        @JobHandler(queue = "receipts")
        void run(JsonText job) {}
    }

    static class Swapped {
        @JobHandler
        void run(Attempt attempt, Receipt job) {}
    }

    static class NoQueue {
        @JobHandler
        void run(String job) {}
    }

    static class Generic {
        @JobHandler(queue = "many")
        void run(List<Receipt> job) {}
    }

    static class Static {
        @JobHandler(queue = "q")
        static void run(Receipt job) {}
    }

    static class Later {
        @Async
        @JobHandler(queue = "q")
        void run(Receipt job) {}
    }

    static class BadCron {
        @Recurring(name = "q", cron = "0 25 * * *")
        void run() {}
    }

    static class NoTiming {
        @Recurring(name = "q")
        void run() {}
    }

    static class Unset {
        @Recurring(name = "q", every = "${missing}")
        void run() {}
    }

    static class TakesAJob {
        @Recurring(name = "q", every = "1m")
        void run(Receipt job) {}
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments(Second.class, "is also handled by @JobHandler " + Good.class.getName() + ".run"),
                arguments(Swapped.class, "expected the parameters (job) or (job, Attempt), got (Attempt, Receipt)"),
                arguments(NoQueue.class, "has no queue"),
                arguments(Generic.class, "wrap it in a record"),
                arguments(Static.class, "is static"),
                arguments(Later.class, "is asynchronous"),
                arguments(BadCron.class, "hour"),
                arguments(NoTiming.class, "one of cron, every and after"),
                arguments(Unset.class, "missing"),
                arguments(TakesAJob.class, "expected the parameters () or (Attempt)"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aBadMethodStopsStartUpAndIsNamed(Class<?> bean, String problem) {
        Applications.with(Good.class, bean)
                .withPropertyValues("windlass.worker.enabled=false")
                .run(context -> assertThat(new SetUpFailures()
                                .analyze(context.getStartupFailure())
                                .getDescription())
                        .contains(bean.getName() + ".run: ", problem));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            windlass.queues.reciepts.concurrency=1 | "receipts"
            windlass.queues.receipts.timeout=30    | windlass.queues.receipts.timeout: expected a duration
            windlass.queues.receipts.max-atempts=3 | windlass.queues.receipts.max-atempts: unknown property
            windlass.worker.lease=15               | windlass.worker.lease: expected a duration
            windlass.encryption-keys=k1:short      | windlass.encryption-keys
            windlass.jdbc.run-log=true             | needs windlass.jdbc.enabled=true
            windlass.worker.enabeld=false          | windlass.worker.enabeld
            """)
    void aBadPropertyStopsStartUpAndIsNamed(String property, String problem) {
        Applications.with(Good.class)
                .withPropertyValues(property)
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining(problem));
    }

    @Test
    void theOutboxSaysWhatItLacks() {
        Applications.with()
                .withClassLoader(new FilteredClassLoader(JdbcTemplate.class))
                .withPropertyValues("windlass.jdbc.enabled=true")
                .run(context -> assertThat(new SetUpFailures()
                                .analyze(context.getStartupFailure())
                                .getDescription())
                        .startsWith("Windlass: windlass.jdbc.enabled: needs spring-jdbc"));
    }

    @Test
    void namesTheDashboardsMissingDependency() {
        Applications.with()
                .withClassLoader(new FilteredClassLoader("dev.windlass.api"))
                .withPropertyValues("windlass.dashboard.enabled=true")
                .run(context -> assertThat(new SetUpFailures()
                                .analyze(context.getStartupFailure())
                                .getDescription())
                        .contains("needs the dependency dev.windlass:windlass-api"));
    }

    @Test
    void namesTheDashboardPropertyThatIsInvalid() {
        Applications.with()
                .withPropertyValues("windlass.dashboard.enabled=true", "windlass.dashboard.port=70000")
                .run(context -> assertThat(new SetUpFailures()
                                .analyze(context.getStartupFailure())
                                .getDescription())
                        .contains("windlass.dashboard.port"));
    }

    @Test
    void aMistakeInTheApplicationsOwnCallKeepsItsStack() {
        assertThat(new SetUpFailures().analyze(catchThrowable(() -> Cron.of("0 25 * * *"))))
                .isNull();
    }
}
