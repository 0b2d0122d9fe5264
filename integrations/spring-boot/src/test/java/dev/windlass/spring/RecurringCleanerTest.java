package dev.windlass.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.schedule.ScheduleInfo;
import dev.windlass.testkit.TestWindlass;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Each context is one instance of an application. The test runs the cleaners' iterations, a minute of its clock apart. */
class RecurringCleanerTest {
    static class Reports {
        @Recurring(name = "${report.name:report}", every = "1d")
        void sendReport() {}
    }

    @RegisterExtension
    final TestWindlass test = new TestWindlass();

    private RecurringCleaner createCleaner(ApplicationContextRunner application, String name) {
        RecurringCleaner[] cleaner = new RecurringCleaner[1];
        application
                .withBean(Windlass.class, test::client, bean -> bean.setDestroyMethodName(""))
                .withPropertyValues(
                        "spring.application.name=" + name,
                        "windlass.scheduler.enabled=false",
                        "windlass.worker.enabled=false")
                .run(context -> cleaner[0] = context.getBean(WorkPlan.class).createRecurringCleaner());
        cleaner[0].runIteration();
        return cleaner[0];
    }

    private RecurringCleaner createOldVersion() {
        return createCleaner(Applications.with(Reports.class), "shop");
    }

    private RecurringCleaner createVersionWithoutReports(String name) {
        return createCleaner(Applications.with().withClassLoader(new FilteredClassLoader(Reports.class)), name);
    }

    private void runIterations(int count, RecurringCleaner... liveInstances) {
        for (int index = 0; index < count; index++) {
            test.jump(RecurringCleaner.INTERVAL);
            List.of(liveInstances).forEach(RecurringCleaner::runIteration);
        }
    }

    private List<String> listScheduleIds() {
        return test.client().schedules().stream().map(ScheduleInfo::id).toList();
    }

    @Test
    void deletesTheScheduleOnlyAfterTheLastOldInstanceStops() {
        RecurringCleaner oldVersion = createOldVersion();
        RecurringCleaner newVersion = createVersionWithoutReports("shop");

        runIterations(10, newVersion, oldVersion);
        runIterations(4, newVersion);
        assertThat(listScheduleIds()).containsExactly("report");

        runIterations(1, newVersion);
        assertThat(listScheduleIds()).isEmpty();

        createOldVersion();
        assertThat(listScheduleIds()).as("after a rollback").containsExactly("report");
    }

    @Test
    void keepsTheScheduleThroughAnOutageOfEveryInstance() {
        RecurringCleaner oldVersion = createOldVersion();
        RecurringCleaner newVersion = createVersionWithoutReports("shop");
        test.client().schedules().pause("report");

        runIterations(60);
        runIterations(3, newVersion, oldVersion);

        assertThat(test.client().schedules().get("report").paused()).isTrue();
    }

    @Test
    void keepsTheScheduleOfAMethodThatIsInTheCodeButHasNoBean() {
        createOldVersion();

        runIterations(10, createCleaner(Applications.with(), "shop"));

        assertThat(listScheduleIds()).containsExactly("report");
    }

    @Test
    void keepsAnotherApplicationsSchedule() {
        createOldVersion();

        runIterations(10, createVersionWithoutReports("billing"));

        assertThat(listScheduleIds()).containsExactly("report");
    }
}
