package dev.windlass.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.error.TooLargeException;
import dev.windlass.json.JsonText;
import java.lang.ref.WeakReference;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

class JsonInputMemoryTest {
    private static byte[] objectWithName(int length) {
        return ("{\"" + "x".repeat(length) + "\": 1}").getBytes(UTF_8);
    }

    @Test
    void aLongNameIsNotKeptOnceItHasBeenRead() {
        WeakReference<String> name = new WeakReference<>(
                JsonInput.read(objectWithName(100_000), input -> input.parser().nextName()));

        Awaitility.await().atMost(ofSeconds(30)).until(() -> {
            System.gc();
            return name.get() == null;
        });
    }

    @Test
    void aNameThatNoPayloadCouldHoldIsRefused() {
        assertThatThrownBy(() -> JsonText.parse(objectWithName(2 << 20))).isInstanceOf(TooLargeException.class);
    }
}
