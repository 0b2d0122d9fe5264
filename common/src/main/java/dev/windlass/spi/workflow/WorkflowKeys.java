package dev.windlass.spi.workflow;

import dev.windlass.internal.util.Ids;
import java.util.List;
import java.util.stream.IntStream;

/** The keys of a job's workflow entries. A key is a digest of the entry's kind and name, so scripts never compare names. */
public final class WorkflowKeys {
    /** The length of a key, and of the prefix that the ids of a batch's children share. */
    public static final int LENGTH = 12;

    /** The wait key that stands for all of a job's unfinished children. */
    public static final String ALL_CHILDREN = "*".repeat(LENGTH);

    /** How many consecutive children's ids differ only in their last character. */
    public static final int PACK_SIZE = 32;

    private static final String DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

    private WorkflowKeys() {}

    public static String createKey(String kind, String name) {
        return Ids.digest(kind + "\n" + name).substring(0, LENGTH);
    }

    public static String createOpenBatchKey(String name) {
        return createKey("openBatch", name);
    }

    /** The wait key that every signal of this name triggers. */
    public static String createSignalWaitKey(String signalName) {
        return createKey("signalName", signalName);
    }

    public static String createUniqueKey() {
        return createKey("unique", Ids.next());
    }

    /** The id of the child at {@code index}. {@code lib/child_ids.lua} computes the same ids. */
    public static String formatChildId(String queue, String idPrefix, long index) {
        int pack = (int) (index / PACK_SIZE);
        int base = DIGITS.length();
        return queue + "_" + idPrefix + DIGITS.charAt(pack / base / base) + DIGITS.charAt(pack / base % base)
                + DIGITS.charAt(pack % base) + DIGITS.charAt((int) (index % PACK_SIZE));
    }

    /** Splits concatenated keys. */
    public static List<String> split(String keys) {
        return IntStream.range(0, keys.length() / LENGTH)
                .mapToObj(index -> keys.substring(index * LENGTH, (index + 1) * LENGTH))
                .toList();
    }
}
