package dev.windlass.internal.redis;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Reads what Redis's {@code cmsgpack} writes. A nil reads as false, as a missing value does in a script. */
final class MessageUnpacker {
    private final ByteBuffer in;

    private MessageUnpacker(byte[] packed) {
        in = ByteBuffer.wrap(packed);
    }

    static Object unpack(byte[] packed) {
        return new MessageUnpacker(packed).read();
    }

    private Object read() {
        int tag = in.get() & 0xff;
        if (tag < 0x80 || tag >= 0xe0) {
            return (long) (byte) tag;
        }
        if (tag < 0xc0) {
            return tag < 0x90 ? map(tag & 0x0f) : tag < 0xa0 ? list(tag & 0x0f) : bytes(tag & 0x1f);
        }
        return switch (tag) {
            case 0xc0, 0xc2 -> false;
            case 0xc3 -> true;
            case 0xca -> (Object) (double) in.getFloat();
            case 0xcb -> (Object) in.getDouble();
            case 0xcc -> (Object) (in.get() & 0xffL);
            case 0xcd -> (Object) (in.getShort() & 0xffffL);
            case 0xce -> (Object) (in.getInt() & 0xffffffffL);
            case 0xd0 -> (Object) (long) in.get();
            case 0xd1 -> (Object) (long) in.getShort();
            case 0xd2 -> (Object) (long) in.getInt();
            case 0xcf, 0xd3 -> (Object) in.getLong();
            case 0xd9 -> bytes(in.get() & 0xff);
            case 0xda -> bytes(in.getShort() & 0xffff);
            case 0xdb -> bytes(in.getInt());
            case 0xdc -> list(in.getShort() & 0xffff);
            case 0xdd -> list(in.getInt());
            case 0xde -> map(in.getShort() & 0xffff);
            case 0xdf -> map(in.getInt());
            default -> throw new IllegalArgumentException("not MessagePack: tag " + tag);
        };
    }

    private byte[] bytes(int size) {
        byte[] bytes = new byte[checked(size)];
        in.get(bytes);
        return bytes;
    }

    private List<Object> list(int size) {
        List<Object> items = new ArrayList<>(checked(size));
        for (int i = 0; i < size; i++) {
            items.add(read());
        }
        return items;
    }

    private LuaTable map(int size) {
        LuaTable message = new LuaTable();
        for (int i = 0; i < size; i++) {
            message.put(LuaTable.text(read()), read());
        }
        return message;
    }

    private int checked(int size) {
        if (size < 0 || size > in.remaining()) {
            throw new IllegalArgumentException("not MessagePack: it ends early");
        }
        return size;
    }
}
