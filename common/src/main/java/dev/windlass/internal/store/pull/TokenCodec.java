package dev.windlass.internal.store.pull;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.internal.store.format.JobHeader;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.JobOptions;
import dev.windlass.spi.worker.JobId;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Converts between a {@link JobLease} and the token that a pull worker gets: {@code JOB_ID.DATA.SIGNATURE}, where the
 * signature is an HMAC of all that precedes it, under the queue's key. An instance serves one batch, and is not thread-safe.
 */
final class TokenCodec {
    private static final String ALGORITHM = "HmacSHA256";
    private static final int KEY_BYTES = 16;
    private static final int SIGNATURE_BYTES = 16;
    private static final int FIXED_DATA_BYTES = Long.BYTES + 3 * Integer.BYTES + Short.BYTES;
    private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();
    private static final SecureRandom RANDOM = new SecureRandom();

    private final String queue;
    private final Mac mac;
    // The jobs of a batch mostly have the same options.
    private JobOptions lastOptions = JobOptions.NONE;
    private byte[] lastHeader = {};

    TokenCodec(String queue, byte[] key) {
        this.queue = queue;
        try {
            mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key, ALGORITHM));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + ALGORITHM, e);
        }
    }

    static byte[] generateKey() {
        byte[] key = new byte[KEY_BYTES];
        RANDOM.nextBytes(key);
        return key;
    }

    String encode(JobLease lease) {
        if (!lease.options().equals(lastOptions)) {
            lastOptions = lease.options();
            lastHeader = JobHeader.pack(lastOptions);
        }
        byte[] claimToken = lease.claim().token().getBytes(UTF_8);
        ByteBuffer data = ByteBuffer.allocate(FIXED_DATA_BYTES + claimToken.length + lastHeader.length)
                .putLong(lease.dueAt())
                .putInt(lease.failures())
                .putInt(lease.recordBytes())
                .putInt(lease.leaseMillis())
                .putShort((short) claimToken.length)
                .put(claimToken)
                .put(lastHeader);
        String content = lease.id() + "." + BASE64.encodeToString(data.array());
        return content + "." + new String(computeSignature(content), ISO_8859_1);
    }

    /** Returns null unless {@link #encode} produced the token with this key. */
    @Nullable
    JobLease decode(String token) {
        int contentLength = token.lastIndexOf('.');
        String content = token.substring(0, Math.max(0, contentLength));
        if (!MessageDigest.isEqual(
                computeSignature(content), token.substring(contentLength + 1).getBytes(UTF_8))) {
            return null;
        }
        int idLength = queue.length() + 1 + Ids.LENGTH;
        ByteBuffer data = ByteBuffer.wrap(Base64.getUrlDecoder().decode(content.substring(idLength + 1)));
        long dueAt = data.getLong();
        int failures = data.getInt();
        int recordBytes = data.getInt();
        int leaseMillis = data.getInt();
        int claimTokenLength = data.getShort();
        String claimToken = new String(data.array(), FIXED_DATA_BYTES, claimTokenLength, UTF_8);
        byte[] header = Arrays.copyOfRange(data.array(), FIXED_DATA_BYTES + claimTokenLength, data.limit());
        if (!Arrays.equals(header, lastHeader)) {
            lastHeader = header;
            lastOptions = JobHeader.unpack(header);
        }
        JobId id = new JobId(queue, content.substring(queue.length() + 1, idLength));
        return new JobLease(
                id, JobLease.Claim.parse(claimToken), lastOptions, failures, dueAt, recordBytes, leaseMillis);
    }

    private byte[] computeSignature(String content) {
        return BASE64.encode(Arrays.copyOf(mac.doFinal(content.getBytes(UTF_8)), SIGNATURE_BYTES));
    }
}
