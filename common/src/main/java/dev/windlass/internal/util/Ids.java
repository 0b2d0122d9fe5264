package dev.windlass.internal.util;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Names of 16 letters and digits, for jobs and for the senders of calls. */
public final class Ids {
    public static final int LENGTH = 16;

    private static final byte[] DIGITS =
            "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz".getBytes(US_ASCII);
    private static final int LETTERS = 26;
    private static final long HALF = 218_340_105_584_896L; // 62 to the power of 8
    private static final long PROCESS;
    private static final AtomicLong COUNTER;

    // Two processes share an id only if they draw the same 47-bit prefix and their runs of the 46-bit counter overlap.
    static {
        SecureRandom random = new SecureRandom();
        PROCESS = random.nextLong(HALF);
        COUNTER = new AtomicLong(random.nextLong(HALF));
    }

    private Ids() {}

    /** Ends in a small letter, which tells a script at a glance that the job is in no pack. */
    public static String next() {
        return numbered(COUNTER.incrementAndGet());
    }

    /** A name one character short. No other id begins with it, so its taker may end it in any way. */
    public static String nextFamily() {
        return numbered(COUNTER.addAndGet(2L * LETTERS) - LETTERS).substring(0, LENGTH - 1);
    }

    private static String numbered(long number) {
        return format(PROCESS, (number / LETTERS + 1) * DIGITS.length - LETTERS + number % LETTERS);
    }

    /** A name that depends on nothing but the text, for storing a key in little room. */
    public static String digest(String text) {
        return digest(text.getBytes(UTF_8));
    }

    public static String digest(byte[]... parts) {
        try {
            MessageDigest sha = MessageDigest.getInstance("SHA-256");
            for (byte[] part : parts) {
                sha.update(part);
            }
            ByteBuffer digest = ByteBuffer.wrap(sha.digest());
            return format(digest.getLong() >>> 1, digest.getLong() >>> 1);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    /** Splits ids that a script has put end to end. */
    public static List<String> split(String ids) {
        List<String> each = new ArrayList<>(ids.length() / LENGTH);
        for (int at = 0; at + LENGTH <= ids.length(); at += LENGTH) {
            each.add(ids.substring(at, at + LENGTH));
        }
        return each;
    }

    static String format(long first, long second) {
        byte[] id = new byte[LENGTH];
        for (int i = LENGTH / 2 - 1; i >= 0; i--, first /= 62, second /= 62) {
            id[i] = DIGITS[(int) (first % 62)];
            id[i + LENGTH / 2] = DIGITS[(int) (second % 62)];
        }
        return new String(id, ISO_8859_1);
    }
}
