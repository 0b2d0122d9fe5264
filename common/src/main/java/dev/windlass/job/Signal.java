package dev.windlass.job;

import dev.windlass.internal.json.Validation;
import dev.windlass.json.JsonText;
import org.jspecify.annotations.Nullable;

/**
 * A named value for one job, which its handler receives from {@code attempt.awaitSignal}.
 *
 * @param value a {@link JsonText}, or any value that Jackson can write
 * @param idempotencyKey a second signal with the same name and key is a duplicate, and is ignored
 */
public record Signal(String name, Object value, @Nullable String idempotencyKey) {
    public Signal {
        Validation.key("signal", name);
        if (idempotencyKey != null) {
            Validation.key("idempotencyKey", idempotencyKey);
        }
    }

    public static Signal of(String name, Object value) {
        return new Signal(name, value, null);
    }

    public Signal withIdempotencyKey(@Nullable String key) {
        return new Signal(name, value, key);
    }
}
