package dev.windlass.worker.internal.execute;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Encodes a job's result. A result that is too large or cannot be encoded is marked, and never fails completed work. */
public final class Results {
    /** Escaping can make text six times as long, and the truncated result has to fit the limit too. */
    private static final int PREFIX_BYTES = NewJob.MAX_PAYLOAD_BYTES / 8;

    private Results() {}

    static @Nullable JsonText encodeResult(@Nullable Object value, PayloadCodec codec) {
        try {
            JsonText json = value == null ? null : codec.encode("result", value);
            return json == null || json.bytes().length <= NewJob.MAX_PAYLOAD_BYTES
                    ? json
                    : truncateResult(json.bytes(), json.bytes().length);
        } catch (InvalidInputException e) {
            return JsonText.trusted(Json.bytes(Map.of("unwritable", String.valueOf(e.getMessage()))));
        }
    }

    /** The marker for an oversized result: its size in bytes, and its prefix as a string. */
    public static JsonText truncateResult(byte[] prefix, long size) {
        record Truncated(boolean truncated, long bytes, String start) {}
        return JsonText.trusted(Json.bytes(
                new Truncated(true, size, new String(prefix, 0, Math.min(prefix.length, PREFIX_BYTES), UTF_8))));
    }
}
