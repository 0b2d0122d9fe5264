package dev.windlass.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table on its way to or from a script. A null is left out, and an absent field reads as empty, zero or false.
 * Values are numbers, booleans, strings, byte arrays, lists and other messages; a string from a script arrives as bytes.
 */
public final class LuaTable {
    private final Map<String, Object> fields = new HashMap<>();

    private List<byte[]> attachments = List.of();

    /** The values that travel beside a call's request or response, outside the MessagePack; see {@code lib/call.lua}. */
    public List<byte[]> attachments() {
        return attachments;
    }

    LuaTable withAttachments(List<byte[]> values) {
        attachments = values;
        return this;
    }

    public LuaTable put(String name, @Nullable Object value) {
        if (value != null) {
            fields.put(name, value);
        }
        return this;
    }

    /** Sets a flag only if it is on, so that a script can test for it plainly. */
    public LuaTable flag(String name, boolean on) {
        return on ? put(name, true) : this;
    }

    public byte[] pack() {
        return MessagePacker.pack(this);
    }

    public static byte[] pack(List<?> values) {
        return MessagePacker.pack(values);
    }

    public static List<?> unpackList(byte[] packed) {
        return (List<?>) MessageUnpacker.unpack(packed);
    }

    public static LuaTable unpack(byte[] packed) {
        return of(MessageUnpacker.unpack(packed));
    }

    /** A decoded value as a message. Lua cannot tell an empty table from an empty list, so anything else is empty. */
    public static LuaTable of(@Nullable Object value) {
        return value instanceof LuaTable message ? message : new LuaTable();
    }

    public static String text(Object value) {
        return value instanceof byte[] bytes ? new String(bytes, UTF_8) : value.toString();
    }

    public Map<String, Object> fields() {
        return fields;
    }

    public boolean has(String name) {
        return fields.containsKey(name);
    }

    public boolean is(String name) {
        return fields.get(name) instanceof Boolean on && on;
    }

    public long number(String name) {
        return fields.get(name) instanceof Number number ? number.longValue() : 0;
    }

    public @Nullable Instant time(String name) {
        return has(name) ? Instant.ofEpochMilli(number(name)) : null;
    }

    public byte @Nullable [] bytes(String name) {
        return fields.get(name) instanceof byte[] bytes ? bytes : null;
    }

    public String text(String name) {
        return text(fields.getOrDefault(name, ""));
    }

    public @Nullable String textOrNull(String name) {
        return has(name) ? text(name) : null;
    }

    public LuaTable message(String name) {
        return of(fields.get(name));
    }

    /** A field that holds a packed message. */
    public LuaTable packed(String name) {
        byte[] packed = bytes(name);
        return packed == null ? new LuaTable() : unpack(packed);
    }

    public List<?> list(String name) {
        return fields.get(name) instanceof List<?> list ? list : List.of();
    }

    public List<String> texts(String name) {
        return list(name).stream().map(item -> text(item)).toList();
    }

    public List<LuaTable> messages(String name) {
        return list(name).stream().map(LuaTable::of).toList();
    }
}
