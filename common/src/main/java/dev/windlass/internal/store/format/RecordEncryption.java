package dev.windlass.internal.store.format;

import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.spi.worker.JobRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts a record's payload, and the header fields that only handlers and people read. The other options stay readable, so a
 * process without the key can still count, filter, cancel and erase jobs.
 */
public final class RecordEncryption {
    private static final List<String> PRIVATE_FIELDS = List.of("key", "unique", "attributes");
    private static final String ENCRYPTED_FIELDS = "encrypted";

    private RecordEncryption() {}

    /** Returns the record to store. */
    public static byte[] encode(byte[] header, byte[] payload, ValueCipher cipher) {
        return cipher.isEnabled()
                ? JobRecord.encode(encryptHeader(header, cipher), cipher.encrypt(payload))
                : JobRecord.encode(header, payload);
    }

    /** Returns null if the record is missing or corrupt. A record whose key {@code cipher} lacks stays encrypted. */
    public static @Nullable JobRecord decode(byte @Nullable [] stored, ValueCipher cipher) {
        JobRecord record = JobRecord.decode(stored);
        if (record == null || !record.isEncrypted() || cipher.lacksKeyOf(record.payload())) {
            return record;
        }
        try {
            return new JobRecord(
                    record.createdAt(), decryptHeader(record.header(), cipher), cipher.decrypt(record.payload()));
        } catch (ValueCipher.CorruptValueException _) {
            return null;
        }
    }

    private static byte[] encryptHeader(byte[] packed, ValueCipher cipher) {
        if (packed.length == 0) {
            return packed;
        }
        LuaTable header = LuaTable.unpack(packed);
        LuaTable privateFields = new LuaTable();
        PRIVATE_FIELDS.forEach(name -> privateFields.put(name, header.fields().remove(name)));
        return privateFields.fields().isEmpty()
                ? packed
                : header.put(ENCRYPTED_FIELDS, cipher.encrypt(privateFields.pack()))
                        .pack();
    }

    private static byte[] decryptHeader(byte[] packed, ValueCipher cipher) {
        LuaTable header = packed.length == 0 ? new LuaTable() : LuaTable.unpack(packed);
        if (!(header.fields().remove(ENCRYPTED_FIELDS) instanceof byte[] encrypted)) {
            return packed;
        }
        header.fields().putAll(LuaTable.unpack(cipher.decrypt(encrypted)).fields());
        return header.pack();
    }
}
