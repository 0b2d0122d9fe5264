package dev.windlass.worker.internal.external;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.error.InvalidInputException;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.worker.internal.execute.Results;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A response body or a program's output. Bytes beyond the maximum size of a result are counted and discarded. */
public final class BoundedOutputBuffer {
    private static final byte[] EMPTY = {};

    private byte[] buffer = EMPTY;
    private int length;
    private long totalBytes;

    public void append(ByteBuffer bytes) {
        totalBytes += bytes.remaining();
        int count = Math.min(bytes.remaining(), NewJob.MAX_PAYLOAD_BYTES - length);
        if (length + count > buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.min(Math.max(length + count, 2 * length), NewJob.MAX_PAYLOAD_BYTES));
        }
        bytes.get(buffer, length, count);
        length += count;
    }

    public long getTotalBytes() {
        return totalBytes;
    }

    /** Records that the content is a prefix of at least {@code minTotalBytes} bytes. */
    public void raiseTotalBytes(long minTotalBytes) {
        totalBytes = Math.max(totalBytes, minTotalBytes);
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(buffer, length);
    }

    /** The first {@code maxBytes} bytes, as text. */
    public String getPrefix(int maxBytes) {
        return new String(buffer, 0, Math.min(length, maxBytes), UTF_8);
    }

    /** The content as JSON if it is valid JSON, and otherwise as text; null if the buffer is empty. */
    public @Nullable Object toResult() {
        if (totalBytes != length) {
            return Results.truncateResult(buffer, totalBytes);
        }
        if (length == 0) {
            return null;
        }
        // A failed parse costs more than the rest of a delivery, and many services respond with a bare "OK".
        if (Character.isLetter(buffer[0]) && "tfn".indexOf(buffer[0]) < 0) {
            return getPrefix(length);
        }
        try {
            return JsonText.parse(toByteArray());
        } catch (InvalidInputException _) {
            return getPrefix(length);
        }
    }
}
