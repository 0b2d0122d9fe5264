package dev.windlass.internal.store.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.util.Ids;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The records of fast-path jobs that were enqueued together, stored as one field. {@code lib/packs.lua} has the rules. */
public final class PackedRecords {
    private static final String MEMBER_INDEXES = "0123456789ABCDEFGHIJKLMNOPQRSTUV";
    private static final int MAX_JOBS = MEMBER_INDEXES.length();
    private static final int MAX_BYTES = 8192;
    private static final int NAME_LENGTH = Ids.LENGTH - 1;

    private final Map<String, byte[]> valueByField = new HashMap<>();
    private String lastName = "";
    private List<?> lastContents = List.of();

    /** Reads records from fields of the hash {@code records}, which are packs or single records. */
    public PackedRecords(List<String> fields, List<?> values) {
        for (int i = 0; i < fields.size(); i++) {
            if (values.get(i) instanceof byte[] value) {
                valueByField.put(fields.get(i), value);
            }
        }
    }

    /** Packs the records in order. Appends each job's id to {@code ids}, and the fields and values to store to {@code fields}. */
    public static void pack(List<byte[]> records, List<String> ids, List<byte[]> fields) {
        for (int from = 0, to = 0; from < records.size(); from = to) {
            String name = Ids.nextFamily();
            for (int bytes = 0; to < records.size() && to - from < MAX_JOBS && bytes < MAX_BYTES; to++) {
                bytes += records.get(to).length;
                ids.add(name + MEMBER_INDEXES.charAt(to - from));
            }
            fields.add(name.getBytes(US_ASCII));
            fields.add(LuaTable.pack(records.subList(from, to)));
            fields.add((name + ":members").getBytes(US_ASCII));
            fields.add(MEMBER_INDEXES.substring(0, to - from).getBytes(US_ASCII));
        }
    }

    /** Null if the record is missing, or its pack is corrupt. */
    public byte @Nullable [] getRecord(String id) {
        int index = MEMBER_INDEXES.indexOf(id.charAt(NAME_LENGTH));
        if (index >= 0 && (lastContents.isEmpty() || !id.startsWith(lastName))) {
            lastName = id.substring(0, NAME_LENGTH);
            lastContents = unpackContents(valueByField.get(lastName));
        }
        return index >= 0 && index < lastContents.size() && lastContents.get(index) instanceof byte[] record
                ? record
                : valueByField.get(id);
    }

    private static List<?> unpackContents(byte @Nullable [] pack) {
        try {
            return pack == null ? List.of() : LuaTable.unpackList(pack);
        } catch (RuntimeException corrupt) {
            return List.of();
        }
    }
}
