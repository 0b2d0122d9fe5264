package dev.windlass.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** Writes the part of MessagePack that Redis's {@code cmsgpack} reads. That has no binary type, so bytes go as strings. */
final class MessagePacker {
    private ByteBuffer out;

    private MessagePacker(int capacity) {
        out = ByteBuffer.allocate(capacity);
    }

    static byte[] pack(Object value) {
        MessagePacker packer = new MessagePacker(256);
        packer.write(value);
        return Arrays.copyOf(packer.out.array(), packer.out.position());
    }

    private void write(Object value) {
        reserve(0);
        switch (value) {
            case byte[] bytes -> writeBytes(bytes);
            case String text -> writeBytes(text.getBytes(UTF_8));
            case Long number -> writeInteger(number);
            case Integer number -> writeInteger(number);
            case Double number -> out.put((byte) 0xcb).putDouble(number);
            case Boolean flag -> out.put((byte) (flag ? 0xc3 : 0xc2));
            case List<?> list -> {
                header(list.size(), 16, 0x90, 0xdc);
                list.forEach(this::write);
            }
            case LuaTable table -> {
                header(table.fields().size(), 16, 0x80, 0xde);
                table.fields().forEach((name, field) -> {
                    write(name);
                    write(field);
                });
            }
            default -> throw new IllegalArgumentException("cannot pack a value of " + value.getClass());
        }
    }

    private void writeBytes(byte[] bytes) {
        reserve(bytes.length);
        header(bytes.length, 32, 0xa0, 0xda);
        out.put(bytes);
    }

    private void writeInteger(long number) {
        if (number >= 0 && number < 128) {
            out.put((byte) number);
        } else {
            out.put((byte) 0xd3).putLong(number);
        }
    }

    private void header(int size, int shortLimit, int shortTag, int tag16) {
        if (size < shortLimit) {
            out.put((byte) (shortTag | size));
        } else if (size <= 0xffff) {
            out.put((byte) tag16).putShort((short) size);
        } else {
            out.put((byte) (tag16 + 1)).putInt(size);
        }
    }

    private void reserve(int bytes) {
        if (out.remaining() < bytes + 9) {
            out = ByteBuffer.allocate(Math.max(out.capacity() * 4, out.position() + bytes + 1024))
                    .put(out.flip());
        }
    }
}
