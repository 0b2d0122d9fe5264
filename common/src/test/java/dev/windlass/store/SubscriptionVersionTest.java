package dev.windlass.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.error.ConflictException;
import dev.windlass.event.Subscriptions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SubscriptionVersionTest extends QueueFixture {
    private static final String TYPE = "user.created";

    private final Subscriptions subscriptions = windlass.subscriptions();

    @Test
    void aStaleVersionChangesNothing() {
        String version = subscriptions.create(TYPE, List.of("mail")).version();
        subscriptions.set(TYPE, List.of("crm"), version);

        assertThatThrownBy(() -> subscriptions.set(TYPE, List.of("sms"), version))
                .isInstanceOf(ConflictException.class);
        assertThatThrownBy(() -> subscriptions.delete(TYPE, version)).isInstanceOf(ConflictException.class);
        assertThatThrownBy(() -> subscriptions.create(TYPE, List.of("sms"))).hasMessageContaining("already exists");
        assertThat(subscriptions.get(TYPE).queues()).containsExactly("crm");
    }

    @Test
    void aConditionalSetDoesNotRecreateADeletedSubscription() {
        String version = subscriptions.set(TYPE, List.of("mail", "Crm")).version();
        subscriptions.delete(TYPE, subscriptions.get(TYPE).version());

        assertThatThrownBy(() -> subscriptions.set(TYPE, List.of("sms"), version))
                .isInstanceOf(ConflictException.class);
        assertThat(subscriptions.list()).isEmpty();
    }

    @Test
    void oneOfManyConcurrentWritersSucceeds() {
        String version = subscriptions.set(TYPE, List.of("mail")).version();
        List<CompletableFuture<Boolean>> writes = IntStream.range(0, 16)
                .mapToObj(index -> CompletableFuture.supplyAsync(
                                () -> subscriptions.set(TYPE, List.of("queue-" + index), version),
                                Thread::startVirtualThread)
                        .handle((_, error) -> error == null))
                .toList();

        assertThat(writes).map(CompletableFuture::join).containsOnlyOnce(true);
    }
}
