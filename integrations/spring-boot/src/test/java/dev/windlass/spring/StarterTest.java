package dev.windlass.spring;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.internal.json.Json;
import dev.windlass.job.AttemptInfo;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.queue.QueueSettings;
import dev.windlass.queue.WorkerInfo;
import dev.windlass.scheduler.alert.AlertMessage;
import dev.windlass.scheduler.alert.Channel;
import dev.windlass.spring.Applications.Receipt;
import dev.windlass.testkit.TestWindlass;
import dev.windlass.worker.WorkerPlugin;
import dev.windlass.worker.handler.Attempt;
import dev.windlass.worker.handler.Middleware;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Lazy;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.ToStringSerializer;

class StarterTest {
    @Lazy
    static class Shop {
        final List<OffsetDateTime> ticks = new CopyOnWriteArrayList<>();

        @JobHandler(maxAttempts = 2, timeout = "1m", events = "order.paid")
        Long send(Receipt receipt, Attempt attempt) throws IOException {
            if (receipt.order() < 0) {
                throw new IOException("no such order");
            }
            return receipt.order();
        }

        @Recurring(name = "report", cron = "${report.cron:0 3 * * *}", zone = "Europe/Istanbul")
        void report(Attempt attempt) {
            ticks.add(attempt.scheduledFor().orElseThrow());
        }
    }

    static class Slow {
        final CountDownLatch started = new CountDownLatch(1);
        final CountDownLatch finish = new CountDownLatch(1);

        @JobHandler(queue = "slow")
        void run(JsonText payload) throws InterruptedException {
            started.countDown();
            finish.await();
        }
    }

    @RegisterExtension
    final TestWindlass test = new TestWindlass();

    @Test
    void aBeanMethodHandlesJobsAndEvents() {
        List<Object> seen = new CopyOnWriteArrayList<>();
        Applications.with(Shop.class)
                .withBean(Middleware.class, () -> (job, attempt, next) -> {
                    seen.add(job);
                    next.run();
                })
                .withBean(MeterRegistry.class, SimpleMeterRegistry::new)
                .run(context -> {
                    Windlass windlass = context.getBean(Windlass.class);
                    assertThat(Applications.ended(
                                            windlass,
                                            windlass.publish("order.paid", new Receipt(7))
                                                    .get(0)
                                                    .id())
                                    .result())
                            .hasToString("7");
                    assertThat(Applications.ended(
                                            windlass,
                                            windlass.enqueue(new Receipt(-1), o -> o.maxAttempts(1))
                                                    .id())
                                    .error())
                            .isEqualTo("java.io.IOException: no such order");
                    assertThat(seen).contains(new Receipt(7), new Receipt(-1));

                    MeterRegistry meters = context.getBean(MeterRegistry.class);
                    assertThat(meters.get("windlass.worker.attempts")
                                    .tags("queue", "receipts", "outcome", "succeeded")
                                    .counter()
                                    .count())
                            .isEqualTo(1);
                    await().atMost(ofMinutes(1))
                            .until(() -> meters.get("windlass.scheduler.leader")
                                            .gauge()
                                            .value()
                                    == 1);
                });
    }

    @Test
    void metersCountEachAttemptOnceAndFollowTheWorkerThroughARestart() {
        Applications.with(Slow.class)
                .withBean(MeterRegistry.class, SimpleMeterRegistry::new)
                .run(context -> {
                    Windlass windlass = context.getBean(Windlass.class);
                    MeterRegistry meters = context.getBean(MeterRegistry.class);
                    context.stop();
                    String id = windlass.enqueue(NewJob.of("slow", 1)).id();
                    context.start();

                    context.getBean(Slow.class).started.await();
                    assertThat(meters.get("windlass.redis.up").gauge().value()).isEqualTo(1);
                    Gauge inQueue = meters.get("windlass.queue.jobs")
                            .tag("state", "running")
                            .gauge();
                    Gauge inWorker = meters.get("windlass.worker.running").gauge();
                    await().atMost(ofMinutes(1)).until(() -> inQueue.value() == 1 && inWorker.value() == 1);
                    context.getBean(Slow.class).finish.countDown();
                    Applications.ended(windlass, id);
                    assertThat(meters.get("windlass.worker.run").timer().count())
                            .isEqualTo(1);
                });
    }

    @Test
    void aChannelBeanGetsAlerts() {
        record Inbox(String name, String address, List<String> titles) implements Channel {
            @Override
            public void send(AlertMessage message) {
                titles.add(message.title());
            }
        }
        Inbox inbox = new Inbox("inbox", "here", new CopyOnWriteArrayList<>());
        test.startWorker(worker -> worker.handle(Receipt.class, (job, attempt) -> {
            throw attempt.giveUp("no such order");
        }));
        test.client().enqueue(new Receipt(1));
        test.drain();

        Applications.with()
                .withBean(Windlass.class, test::client, bean -> bean.setDestroyMethodName(""))
                .withBean(Channel.class, () -> inbox)
                .run(context -> await().atMost(ofMinutes(1))
                        .untilAsserted(
                                () -> assertThat(inbox.titles()).anyMatch(title -> title.contains("dead-jobs"))));
    }

    @Test
    void aCustomizerAddsAJacksonModule() {
        var decimalsAsText = new SimpleModule().addSerializer(BigDecimal.class, ToStringSerializer.instance);
        record Price(BigDecimal amount) {}
        Applications.with()
                .withBean(WindlassCustomizer.class, () -> options -> options.jsonModule(decimalsAsText))
                .run(context -> {
                    Windlass windlass = context.getBean(Windlass.class);
                    String id = windlass.enqueue(NewJob.of("prices", new Price(new BigDecimal("19.90"))))
                            .id();
                    assertThat(windlass.jobs().get(id).payload()).hasToString("{\"amount\":\"19.90\"}");
                });
    }

    @Test
    void propertiesOverrideTheAnnotation() {
        Applications.with(Shop.class)
                .withPropertyValues(
                        "windlass.queues.receipts.max-attempts=4",
                        "windlass.queues.receipts.concurrency=3",
                        "windlass.queues.receipts.backoff.initial=2s",
                        "windlass.queues.receipts.rate-limit=100/1m")
                .run(context -> {
                    Windlass windlass = context.getBean(Windlass.class);
                    assertThat(windlass.queues().get("receipts").settings())
                            .isEqualTo(
                                    QueueSettings.parse(
                                            "{\"maxAttempts\": 4, \"timeout\": \"1m\", \"backoff\": {\"initial\": \"2s\"}, \"rateLimit\": \"100/1m\"}"));
                    await().atMost(ofMinutes(1))
                            .untilAsserted(() -> assertThat(windlass.workers().list())
                                    .flatExtracting(WorkerInfo::queues)
                                    .contains(new WorkerInfo.Load("receipts", 3, 0)));
                });
    }

    @Test
    void appliesPropertiesToAPluginsQueue() {
        Applications.with()
                .withBean(WorkerPlugin.class, () -> (worker, _) -> worker.handle(Receipt.class, (_, _) -> {}))
                .withPropertyValues("windlass.queues.receipts.max-attempts=4")
                .run(context -> assertThat(context.getBean(Windlass.class)
                                .queues()
                                .get("receipts")
                                .settings())
                        .isEqualTo(QueueSettings.parse("{\"maxAttempts\": 4}")));
    }

    @Test
    void aRecurringMethodRunsAtEachTickOfTheTestKitsClock() {
        Applications.with(Shop.class)
                .withBean(Windlass.class, test::client, bean -> bean.setDestroyMethodName(""))
                .withPropertyValues("windlass.scheduler.enabled=false", "report.cron=0 30 9 * * *")
                .run(context -> {
                    test.advance(ofDays(2));
                    assertThat(context.getBean(Shop.class).ticks)
                            .map(OffsetDateTime::toString)
                            .containsExactly("2030-01-01T09:30+03:00", "2030-01-02T09:30+03:00");
                });
    }

    @Test
    void stoppingLetsARunningJobFinish() {
        Applications.with(Slow.class)
                .withBean(Windlass.class, test::client, bean -> bean.setDestroyMethodName(""))
                .run(context -> {
                    Slow slow = context.getBean(Slow.class);
                    HealthIndicator health = context.getBean("windlassHealthIndicator", HealthIndicator.class);
                    Role<?> worker = context.getBean("windlassWorker", Role.class);
                    String id = test.client().enqueue(NewJob.of("slow", 1)).id();
                    slow.started.await();
                    assertThat(health.health().getStatus()).isEqualTo(Status.UP);

                    CompletableFuture<Void> closed = CompletableFuture.runAsync(context::close);
                    await().atMost(ofMinutes(1))
                            .until(() -> worker.health().problems().contains("the worker is draining"));
                    assertThat(closed).isNotDone();
                    slow.finish.countDown();
                    closed.join();
                    assertThat(test.client().jobs().get(id).attempts())
                            .extracting(AttemptInfo::outcome)
                            .containsExactly("succeeded");
                });
    }

    @Test
    void anInstanceCanBeOnlyAProducer() {
        Applications.with(Shop.class)
                .withPropertyValues("windlass.worker.enabled=false")
                .run(context -> assertThat(context.getBean(Windlass.class)
                                .enqueue(new Receipt(1))
                                .warning())
                        .contains("no worker"));
    }

    @Test
    void itStartsWithoutRedisAndCatchesUp() {
        try (LocalRedis redis = LocalRedis.builder().start()) {
            redis.stop();
            Applications.with(Shop.class)
                    .withPropertyValues("windlass.redis=" + redis.url(), "windlass.timeout=400ms")
                    .run(context -> {
                        assertThat(status(context, "windlass")).isEqualTo(Status.DOWN);
                        assertThat(status(context, "windlassLiveness")).isEqualTo(Status.UP);

                        redis.restart();
                        await().atMost(ofMinutes(1))
                                .ignoreExceptions()
                                .until(() -> status(context, "windlass").equals(Status.UP)
                                        && context.getBean(Windlass.class)
                                                .schedules()
                                                .get("report")
                                                .queue()
                                                .equals("report"));
                    });
        }
    }

    @Test
    void propertiesAreDescribedForEditors() throws IOException {
        var metadata =
                Json.tree(Files.readAllBytes(Path.of("target/classes/META-INF/spring-configuration-metadata.json")));
        assertThat(metadata.get("properties").findValuesAsString("name"))
                .contains("windlass.redis", "windlass.worker.shutdown-grace", "windlass.jdbc.enabled");
        assertThat(metadata.get("properties")).allMatch(property -> property.has("description"));
    }

    private static Status status(ApplicationContext context, String name) {
        return context.getBean(name + "HealthIndicator", HealthIndicator.class)
                .health()
                .getStatus();
    }
}
