package dev.windlass.api.server;

import dev.windlass.api.problem.Problem;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import java.util.List;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/**
 * Accumulates a request's body. Memory is reserved as bytes arrive, never for a declared length.
 *
 * <p>A signed body that cannot be buffered is discarded but still read to its end, so that its signature can be verified
 * and its loss recorded. Any other body that cannot be buffered is rejected immediately.
 */
final class RequestBody {
    private static final byte[] EMPTY = {};

    private final MemoryBudget.Reservation reservation;
    private final int headBytes;
    private final int maxBytes;
    private final long declaredBytes;
    private final List<Mac> macs;
    private byte[] bytes = EMPTY;
    private int length;
    private @Nullable Problem discardReason;

    /**
     * Validates the declared length.
     *
     * @param headBytes the part of {@code reservation} that the head occupies
     * @param declaredBytes the {@code Content-Length}, or -1 for a chunked body
     * @param macs consume the body, if it is signed
     */
    RequestBody(MemoryBudget.Reservation reservation, int headBytes, int maxBytes, long declaredBytes, List<Mac> macs) {
        this.reservation = reservation;
        this.headBytes = headBytes;
        this.maxBytes = maxBytes;
        this.declaredBytes = declaredBytes;
        this.macs = macs;
        checkLength(declaredBytes);
    }

    void append(ByteBuf content) {
        int newLength = length + content.readableBytes();
        checkLength(newLength);
        if (discardReason == null && newLength > bytes.length) {
            grow(newLength);
        }
        if (discardReason == null) {
            content.getBytes(content.readerIndex(), bytes, length, content.readableBytes());
        }
        for (Mac mac : macs) {
            mac.update(content.nioBuffer());
        }
        length = newLength;
    }

    private void checkLength(long byteCount) {
        if (byteCount > maxBytes) {
            Problem tooLarge = new Problem(
                    413, "the body is over the limit of " + (maxBytes >> 20) + " MiB; split it, or send less");
            if (byteCount > ServerLimits.MAX_SIGNED_BODY_BYTES) {
                throw tooLarge;
            }
            discard(tooLarge);
        }
    }

    private void grow(int minCapacity) {
        long maxCapacity = declaredBytes < 0 ? maxBytes : declaredBytes;
        int capacity = (int) Math.min(Math.max(minCapacity, 2L * bytes.length), maxCapacity);
        long expectedBytes = declaredBytes < 0 && capacity <= ServerLimits.SMALL_BODY_BYTES ? capacity : maxCapacity;
        if (reservation.tryGrow((long) headBytes + capacity, expectedBytes)) {
            bytes = Arrays.copyOf(bytes, capacity);
        } else {
            discard(createOverloadProblem());
        }
    }

    static Problem createOverloadProblem() {
        return Problem.busy("the server's memory limit for requests is reached");
    }

    /** Frees the buffer, and throws {@code reason} unless the body is signed. */
    void discard(Problem reason) {
        bytes = EMPTY;
        // The head stays in memory, so only a request whose head is not counted can continue without a reservation.
        if (macs.isEmpty() || (headBytes > 0 && reservation.isReleased())) {
            throw reason;
        }
        discardReason = reason;
        reservation.shrink(headBytes);
    }

    void complete() {
        if (discardReason == null && length < bytes.length) {
            bytes = Arrays.copyOf(bytes, length);
        }
    }

    /** Throws a {@link Problem} if the body was discarded. */
    byte[] bytes() {
        if (discardReason != null) {
            throw discardReason;
        }
        return bytes;
    }

    int length() {
        return length;
    }

    List<Mac> macs() {
        return macs;
    }
}
