package dev.windlass.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.error.ConflictException;
import dev.windlass.event.Subscription;
import dev.windlass.event.Subscriptions;
import dev.windlass.internal.json.Durations;
import dev.windlass.queue.History;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.QueueSettings;
import dev.windlass.queue.Rate;
import dev.windlass.retry.Backoff;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeclarationTest extends QueueFixture {
    private static final QueueSettings DECLARED =
            QueueSettings.NONE.maxAttempts(5).maxRunning(2);

    @Test
    void aRestartUndoesNoOperatorsChangeButANewDeclarationOrApplyDoes() {
        windlass.queues().declare(QUEUE, DECLARED, "shop");
        set(s -> s.maxAttempts(7).maxRunning(9));
        windlass.queues().pause(QUEUE);

        assertThat(windlass.queues().declare(QUEUE, DECLARED, "shop")).isEmpty();
        assertThat(windlass.queues().declare(QUEUE, DECLARED.maxRunning(3), "shop"))
                .containsExactly("maxRunning");
        assertThat(queue().settings()).isEqualTo(DECLARED.maxAttempts(7).maxRunning(3));
        windlass.queues().apply(QUEUE, DECLARED, "shop");
        assertThat(queue()).extracting(QueueInfo::settings, QueueInfo::paused).containsExactly(DECLARED, true);
    }

    @Test
    void aDeletedQueueComesBackWithAJobAndNotWithARestart() {
        windlass.queues().declare(QUEUE, DECLARED, null);
        add(1);
        assertThatThrownBy(() -> windlass.queues().delete(QUEUE, false)).isInstanceOf(ConflictException.class);
        windlass.queues().delete(QUEUE, true);

        windlass.queues().declare(QUEUE, DECLARED, null);
        assertThat(windlass.queues().names()).isEmpty();
        add(2);
        assertThat(queue().counts().waiting()).isEqualTo(1);
    }

    @Test
    void theLargestValueOfEverySettingIsReadBack() {
        int most = Integer.MAX_VALUE;
        Duration longest = Durations.LONGEST;
        QueueSettings settings = QueueSettings.NONE
                .maxAttempts(most)
                .maxRunning(most)
                .groupMaxRunning(most)
                .maxWaiting(most)
                .rateLimit(new Rate(most, longest))
                .groupRateLimit(new Rate(most, longest))
                .backoff(Backoff.exponential(longest, 1000, longest))
                .timeout(longest)
                .idempotencyWindow(longest)
                .history(new History(longest, most, Long.MAX_VALUE));

        assertThat(windlass.queues().update(QUEUE, settings).settings()).isEqualTo(settings);
        add(1, o -> o.group("g").idempotencyKey("k").expiresIn(longest));
        assertThat(drain(1)).containsExactly("1");
    }

    @Test
    void servicesWithNoOwnerDoNotUnsubscribeEachOther() {
        Subscriptions subscriptions = windlass.subscriptions();
        Subscription mail = new Subscription("user.created", List.of("mail"), null);
        subscriptions.declare(mail);
        subscriptions.declare(new Subscription("user.created", List.of("crm"), null));
        assertThat(subscriptions.get("user.created").queues()).containsExactly("crm", "mail");

        subscriptions.set("user.created", List.of("crm"));
        subscriptions.declare(mail);
        assertThat(subscriptions.get("user.created").queues()).containsExactly("crm");
    }

    @Test
    void ownersDeclareTheirOwnShareOfASubscription() {
        Subscriptions subscriptions = windlass.subscriptions();
        Subscription mail = new Subscription("user.created", List.of("mail"), "mailer");
        subscriptions.declare(mail);
        subscriptions.declare(new Subscription("user.created", List.of("crm"), "sales"));
        subscriptions.declare(new Subscription("user.created", List.of("leads"), "sales"));
        assertThat(subscriptions.get("user.created").queues()).containsExactly("leads", "mail");

        subscriptions.delete("user.created");
        subscriptions.declare(mail);
        assertThat(subscriptions.list()).isEmpty();
        assertThat(subscriptions.apply(mail)).isTrue();
        assertThat(subscriptions.list()).containsExactly(mail);
    }
}
