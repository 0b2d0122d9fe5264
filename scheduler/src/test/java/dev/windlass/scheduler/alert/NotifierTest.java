package dev.windlass.scheduler.alert;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.job.Bulk;
import dev.windlass.job.JobFilter;
import dev.windlass.job.NewJob;
import dev.windlass.localredis.FaultyProxy;
import dev.windlass.localredis.TestRedis;
import dev.windlass.scheduler.internal.alert.FindingsCache;
import dev.windlass.scheduler.internal.alert.MessageThrottle;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class NotifierTest {
    private static final String DEAD = "WARNING dead-jobs: queue mail";
    private static final String MENDED = "RESOLVED dead-jobs: queue mail";
    private static final String AWAY = "CRITICAL redis-unreachable: Redis";

    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Windlass windlass = namespace.connectOnClock();
    private final Receiver receiver = namespace.closeLater(new Receiver());

    private static Notifier notifier(Windlass client, Channel channel) {
        return new Notifier(
                client.runtime().createSchedulerStore(),
                channel,
                channel.name(),
                Alerts.digestChannel(List.of(channel), 0),
                new FindingsCache(client));
    }

    private Notifier notifier() {
        return notifier(windlass, receiver.channel());
    }

    private void kill(String queue, String error, int jobs) {
        windlass.enqueueAll(Collections.nCopies(jobs, NewJob.of(queue, 1)));
        HandWorker worker = new HandWorker(windlass, queue);
        worker.giveUp(worker.claim(jobs), error);
    }

    private void mend() {
        windlass.dlq().delete(JobFilter.ALL, Bulk.NOW);
    }

    private void after(Duration time, Notifier... notifiers) throws InterruptedException {
        namespace.clock().advance(time);
        for (Notifier notifier : notifiers) {
            notifier.runIteration();
        }
    }

    private void rounds(int count, Notifier... notifiers) throws InterruptedException {
        for (int i = 0; i < count; i++) {
            after(ofSeconds(5), notifiers);
        }
    }

    @Test
    void fortyThousandJobsDyingOfOneCauseSendOneMessageAndThenOneAnHour() throws Exception {
        Mailbox mailbox = namespace.closeLater(new Mailbox(server -> server));
        Notifier[] both = {notifier(), notifier(windlass, mailbox.channel("127.0.0.1", Email.Tls.NONE, null))};
        for (int batch = 0; batch < 80; batch++) {
            kill("mail", "there is no user " + batch, 500);
            rounds(1, both);
        }
        assertThat(receiver.titles()).containsExactly(DEAD);
        assertThat(mailbox.mails).hasSize(1);

        after(ofHours(1), both);
        rounds(2, both);
        assertThat(receiver.titles()).containsExactly(DEAD, "STILL " + DEAD);
        assertThat(receiver.last().at("/alerts/0/finding/problem").asString())
                .isEqualTo("40,000 jobs died of: there is no user #");
        assertThat(mailbox.mails).hasSize(2);

        windlass.queues().delete("mail", true);
        rounds(3, both);
        assertThat(receiver.titles()).containsExactly(DEAD, "STILL " + DEAD, MENDED);
        assertThat(mailbox.mails).hasSize(3);
        assertThat(mailbox.mails.get(2).getSubject()).endsWith(MENDED);
    }

    @Test
    void aSuccessorNeitherRepeatsNorDropsAnAlertAndAFrozenHolderStaysSilent() throws Exception {
        Notifier first = notifier();
        Notifier second = notifier();
        kill("mail", "refused", 1);
        rounds(2, first, second);
        receiver.status = 503;
        kill("sms", "refused", 1);
        rounds(1, first, second);

        receiver.status = 200;
        rounds(12, second);
        mend();
        rounds(3, first, second);
        rounds(6, first);

        assertThat(receiver.titles())
                .containsExactly(DEAD, "WARNING dead-jobs: queue sms", MENDED, "RESOLVED dead-jobs: queue sms");
        assertThat(receiver.posts.get(2).body().get("id"))
                .isEqualTo(receiver.posts.get(1).body().get("id"));
    }

    @Test
    void twoWebhooksThatDifferOnlyInAHeaderAreBothTold() {
        kill("mail", "refused", 1);
        URI url = URI.create(receiver.channel().address());
        namespace.closeLater(Alerts.start(
                windlass,
                List.of(Channel.webhook(url, Map.of("Team", "billing")), Channel.webhook(url, Map.of("Team", "ops")))));

        await().atMost(ofSeconds(20)).until(receiver::titles, List.of(DEAD, DEAD)::equals);
    }

    @Test
    void closingWaitsForAMessageUnderWayAndHandsOverAtOnce() throws Exception {
        kill("mail", "refused", 1);
        Semaphore answer = new Semaphore(0);
        receiver.beforeAnswer = answer::acquireUninterruptibly;
        Alerts alerts = Alerts.start(windlass, List.of(receiver.channel()));
        await().atMost(ofSeconds(60)).until(() -> receiver.posts.size() == 1);
        Thread closing = new Thread(alerts::close);
        closing.start();
        await().atMost(ofSeconds(60)).until(() -> closing.getState() == Thread.State.TIMED_WAITING);
        answer.release(10);
        closing.join();

        mend();
        after(Duration.ZERO, notifier());

        assertThat(receiver.titles()).containsExactly(DEAD, MENDED);
    }

    @Test
    void aChannelThatRefusesIsTriedAgainLessAndLessOftenAndHoldsUpNoOther() throws Exception {
        Receiver other = namespace.closeLater(new Receiver());
        Notifier[] both = {notifier(), notifier(windlass, other.channel())};
        receiver.status = 500;
        kill("mail", "refused", 1);
        rounds(16, both);
        assertThat(receiver.posts).hasSize(5);
        assertThat(both[0].failedCount).hasValue(5);
        assertThat(other.titles()).containsExactly(DEAD);

        mend();
        receiver.status = 200;
        rounds(20, both);
        assertThat(receiver.titles()).containsExactly(MENDED);
        assertThat(other.titles()).containsExactly(DEAD, MENDED);
    }

    @Test
    void aBurstIsOneDigestAndATrickleIsBounded() throws Exception {
        Notifier notifier = notifier();
        for (int i = 0; i < 40; i++) {
            kill("burst-" + i, "refused", 1);
        }
        rounds(13, notifier);
        assertThat(receiver.titles()).containsExactly("Alerts: 40 open, 0 resolved");
        assertThat(receiver.last().get("alerts")).hasSize(40);
        assertThat(receiver.last().get("text").asString()).contains("And 30 more");

        for (int i = 0; i < 24; i++) {
            kill("trickle-" + i, "refused", 1);
            rounds(1, notifier);
        }
        rounds(12, notifier);
        assertThat(receiver.posts).hasSize(1 + MessageThrottle.MAX_SINGLE_MESSAGES + 3);
        assertThat(receiver.posts.stream()
                        .mapToInt(post -> post.body().get("alerts").size())
                        .sum())
                .isEqualTo(64);
    }

    @Test
    void aQueueMustLackAWorkerForAWhileAndANoticeIsNoAlert() throws Exception {
        Notifier notifier = notifier();
        windlass.enqueue(NewJob.of("mail", 1));
        rounds(5, notifier);
        windlass.queues().pause("mail");
        rounds(8, notifier);
        assertThat(receiver.titles()).isEmpty();

        windlass.queues().resume("mail");
        rounds(8, notifier);
        assertThat(receiver.titles()).containsExactly("CRITICAL no-worker: queue mail");
    }

    @Test
    void anOutageIsToldByTheHolderThenByOneStandbyAndResolvesNothingElse() throws Exception {
        URI redis = URI.create(TestRedis.url());
        FaultyProxy proxy = namespace.closeLater(new FaultyProxy(redis.getHost(), redis.getPort()));
        Windlass client = namespace.connect(
                proxy.url(), options -> options.clock(namespace.clock()).timeout(ofMillis(150)));
        kill("mail", "refused", 1);
        Notifier earlier = notifier();
        earlier.runIteration();
        earlier.releaseLock().join();
        Notifier[] three = Stream.generate(() -> notifier(client, receiver.channel()))
                .limit(3)
                .toArray(Notifier[]::new);
        // The clock stands still here, so that on a busy machine a call that runs out of time is only tried again.
        for (Notifier notifier : three) {
            await().atMost(ofSeconds(60))
                    .pollDelay(Duration.ZERO)
                    .until(() -> notifier.runIteration().equals(Notifier.IDLE_WAIT));
        }

        proxy.refuse(true);
        proxy.resetConnections();
        after(ofSeconds(5), three);
        after(ofSeconds(10), three);
        assertThat(receiver.titles()).containsExactly(DEAD, AWAY);
        after(ofMinutes(5), three);
        after(ofSeconds(10), three);
        assertThat(receiver.titles()).containsExactly(DEAD, AWAY, AWAY);

        proxy.refuse(false);
        await().atMost(ofSeconds(60)).until(() -> {
            after(ofSeconds(5), three[0]);
            return receiver.titles().size() > 3;
        });
        assertThat(receiver.titles()).containsExactly(DEAD, AWAY, AWAY, "RESOLVED redis-unreachable: Redis");
    }

    @Test
    void aSchedulerThatHasNeverReachedRedisSaysSoAfterAMinute() throws Exception {
        FaultyProxy proxy =
                namespace.closeLater(new FaultyProxy("127.0.0.1", receiver.url().getPort()));
        proxy.refuse(true);
        String url = proxy.url().replace("//", "//:hunter2@");
        Notifier notifier = notifier(
                namespace.connect(
                        url, options -> options.clock(namespace.clock()).timeout(ofMillis(50))),
                receiver.channel());
        after(Duration.ZERO, notifier);
        after(ofSeconds(60), notifier);
        assertThat(receiver.titles()).isEmpty();

        after(ofSeconds(10), notifier);
        assertThat(receiver.titles()).containsExactly(AWAY);
        assertThat(receiver.last().toString()).doesNotContain("hunter2");
    }
}
