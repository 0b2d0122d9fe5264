package dev.windlass.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.StorageException;
import dev.windlass.queue.QueueSettings;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class DeclarationSyncTest {
    @Test
    void resumesAtTheDeclarationThatFailed() {
        List<String> calls = new CopyOnWriteArrayList<>();
        Runnable failsOnce = () -> {
            calls.add("second");
            if (calls.size() == 2) {
                throw new StorageException("Redis is unavailable", null);
            }
        };

        try (DeclarationSync sync = DeclarationSync.start(List.of(() -> calls.add("first"), failsOnce), true)) {
            await().until(() -> sync.health().ready());
        }

        assertThat(calls).containsExactly("first", "second", "second");
    }

    @Test
    void anInvalidDeclarationFailsTheStart() {
        Runnable invalid = () -> QueueSettings.NONE.maxAttempts(0);

        assertThatThrownBy(() -> DeclarationSync.start(List.of(invalid), true))
                .isInstanceOf(InvalidInputException.class);
    }
}
