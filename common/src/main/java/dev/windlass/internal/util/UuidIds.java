package dev.windlass.internal.util;

import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Converts the ids of {@link Ids} to version 8 UUIDs (RFC 9562) and back. Each half of an id is a number in base 62 that
 * fits 48 bits, so the halves are the first and the last 12 hex digits.
 */
public final class UuidIds {
    private static final Pattern FORM =
            Pattern.compile("[0-9a-f]{8}-[0-9a-f]{4}-8000-8000-[0-9a-f]{12}", Pattern.CASE_INSENSITIVE);
    private static final long VERSION_BITS = 0x8000L;
    private static final long VARIANT_BITS = 0x8000L << 48;

    private UuidIds() {}

    public static String toUuid(String id) {
        int middle = Ids.LENGTH / 2;
        return new UUID(parseHalf(id, 0) << 16 | VERSION_BITS, VARIANT_BITS | parseHalf(id, middle)).toString();
    }

    /** Returns null if {@code text} is not the UUID of an id. */
    public static @Nullable String fromUuid(String text) {
        if (!FORM.matcher(text).matches()) {
            return null;
        }
        UUID uuid = UUID.fromString(text);
        String id = Ids.format(uuid.getMostSignificantBits() >>> 16, uuid.getLeastSignificantBits() & ~VARIANT_BITS);
        return toUuid(id).equalsIgnoreCase(text) ? id : null;
    }

    private static long parseHalf(String id, int start) {
        long value = 0;
        for (int i = start; i < start + Ids.LENGTH / 2; i++) {
            char digit = id.charAt(i);
            value = value * 62 + (digit <= '9' ? digit - '0' : digit <= 'Z' ? digit - 'A' + 10 : digit - 'a' + 36);
        }
        return value;
    }
}
