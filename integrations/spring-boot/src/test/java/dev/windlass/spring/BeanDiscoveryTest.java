package dev.windlass.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.Windlass;
import dev.windlass.job.JobState;
import dev.windlass.schedule.ScheduleInfo;
import dev.windlass.spring.Applications.Receipt;
import org.junit.jupiter.api.Test;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;

class BeanDiscoveryTest {
    interface Billing {}

    static class DefaultBilling implements Billing {
        @JobHandler
        public void sendReceipt(Receipt receipt) {}
    }

    static class InterfaceBean {
        @Bean
        Billing billing() {
            return new DefaultBilling();
        }
    }

    static class ExplicitlyLazyBean {
        @Bean
        @Lazy
        Billing billing() {
            return new DefaultBilling();
        }
    }

    static class Rates {
        @Recurring(name = "fetch-rates", cron = "${rates.cron}")
        public void fetchRates() {}
    }

    @Test
    void registersTheHandlerOfAnInterfaceBeanUnderLazyInitialization() {
        Applications.with(InterfaceBean.class)
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .run(context -> {
                    Windlass windlass = context.getBean(Windlass.class);
                    String id = windlass.enqueue(new Receipt(1)).id();

                    assertThat(Applications.ended(windlass, id).state()).isEqualTo(JobState.SUCCEEDED);
                });
    }

    @Test
    void failsTheCreationOfALazyBeanWhoseHandlerWouldNeverRun() {
        Applications.with(ExplicitlyLazyBean.class)
                .run(context -> assertThatThrownBy(() -> context.getBean(Billing.class))
                        .hasMessageContaining("DefaultBilling.sendReceipt: would never run"));
    }

    @Test
    void removesAScheduleWhileItsCronIsDisabled() {
        var application = Applications.with(Rates.class).withPropertyValues("windlass.queues.fetch-rates.timeout=1m");
        for (String cron : new String[] {"-", "0 6 * * *", "-", "0 6 * * *"}) {
            application.withPropertyValues("rates.cron=" + cron).run(context -> {
                var schedules =
                        context.getBean(Windlass.class).schedules().stream().map(ScheduleInfo::id);

                assertThat(schedules).hasSize(cron.equals("-") ? 0 : 1);
            });
        }
    }
}
