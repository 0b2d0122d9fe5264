package dev.windlass.internal.store.format;

/** Claim tokens, and the marks in the hash {@code running} that begin with them. {@code lib/claim_token.lua} has the format. */
public final class ClaimToken {
    private ClaimToken() {}

    public static String format(String workerId, long sequence, long claimedAtMillis) {
        return workerId + "/" + sequence + "/" + claimedAtMillis;
    }

    public static String fromMark(String mark) {
        return mark.replaceFirst("[+!#].*", "");
    }

    public static boolean isCancelled(String mark) {
        return mark.endsWith("!");
    }

    public static long getClaimTime(String token) {
        return Long.parseLong(token.substring(token.lastIndexOf('/') + 1));
    }
}
