package dev.windlass.spi.worker;

import dev.windlass.internal.payload.ValueCipher;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * What never changes about a job, as stored. Scripts do not look inside. The bytes are: 6 for the time of creation, 4 for
 * a checksum of all that follows, 2 for the header's length, the header, and the payload.
 *
 * @param header the job's options, packed; empty if it has none
 */
public record JobRecord(long createdAt, byte[] header, byte[] payload) {
    private static final int CHECKED_FROM = 10;
    /** The size of what precedes the header. */
    public static final int FIXED = 12;

    private static final byte[] NO_HEADER = {};

    public static byte[] encode(byte[] header, byte[] payload) {
        ByteBuffer record = ByteBuffer.allocate(FIXED + header.length + payload.length);
        record.position(CHECKED_FROM)
                .putShort((short) header.length)
                .put(header)
                .put(payload);
        return record.putInt(6, checksum(record.array())).array();
    }

    /** Sets the time of creation, which is known only once Redis's clock is. */
    public static byte[] stamp(byte[] record, long createdAt) {
        ByteBuffer.wrap(record).putShort((short) (createdAt >>> 32)).putInt((int) createdAt);
        return record;
    }

    /** Null if the record is missing or damaged. */
    public static @Nullable JobRecord decode(byte @Nullable [] stored) {
        if (stored == null || stored.length < FIXED) {
            return null;
        }
        ByteBuffer record = ByteBuffer.wrap(stored);
        if (record.getInt(6) != checksum(stored)) {
            return null;
        }
        int payloadAt = FIXED + (record.getShort(CHECKED_FROM) & 0xffff);
        return new JobRecord(
                record.getLong(0) >>> 16,
                payloadAt == FIXED ? NO_HEADER : Arrays.copyOfRange(stored, FIXED, payloadAt),
                Arrays.copyOfRange(stored, payloadAt, stored.length));
    }

    /** Whether the payload is still encrypted. In a claimed job, that means that this process lacks the key. */
    public boolean isEncrypted() {
        return ValueCipher.isEncrypted(payload);
    }

    /** The size in bytes, without the overhead of any encryption that has been removed. */
    public int size() {
        return FIXED + header.length + payload.length;
    }

    private static int checksum(byte[] record) {
        CRC32C crc = new CRC32C();
        crc.update(record, CHECKED_FROM, record.length - CHECKED_FROM);
        return (int) crc.getValue();
    }
}
