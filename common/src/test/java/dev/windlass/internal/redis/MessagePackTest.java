package dev.windlass.internal.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.testing.Namespace;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MessagePackTest {
    private static final Script ECHO = Script.reading("echo", RedisKeys.of("unused"));
    /** The sizes at which the encoding changes, and those beside them. */
    private static final int[] SIZES = {0, 1, 15, 16, 31, 32, 255, 256, 65_535, 65_536};

    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Random random = new Random(1);

    private Object value(int depth) {
        int size = SIZES[random.nextInt(depth == 1 ? SIZES.length : 6)];
        return switch (random.nextInt(depth == 0 ? 3 : 5)) {
            case 0 -> random.nextBoolean();
            // Lua's numbers are exact up to 2 to the power of 53.
            case 1 -> random.nextLong() >> (10 + random.nextInt(54));
            case 2 -> {
                byte[] bytes = new byte[size];
                random.nextBytes(bytes);
                yield bytes;
            }
            case 3 -> Stream.generate(() -> value(0)).limit(size).toList();
            default -> {
                LuaTable message = new LuaTable();
                IntStream.range(0, Math.max(1, size))
                        .forEach(i ->
                                message.put("é" + i, value(depth == 1 ? 0 : 2 * random.nextInt(size > 1 ? 1 : 2))));
                yield message;
            }
        };
    }

    private static Object comparable(Object value) {
        if (value instanceof LuaTable message) {
            return message.fields().entrySet().stream()
                    .collect(Collectors.toMap(Map.Entry::getKey, field -> comparable(field.getValue())));
        }
        if (value instanceof List<?> list) {
            return list.stream().map(MessagePackTest::comparable).toList();
        }
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }

    @Test
    void aDoubleKeepsItsFraction() {
        byte[] packed = new LuaTable().put("value", 0.25).pack();

        assertThat(LuaTable.unpack(packed).fields()).containsEntry("value", 0.25);
    }

    @Test
    void whatIsPackedComesBackTheSameThroughRedis() {
        ScriptExecutor redis =
                RedisClientRuntime.of(namespace.connect().runtime()).redis();
        for (int round = 0; round < 600; round++) {
            Object value = value(round < 100 ? 1 : 2);

            LuaTable reply = redis.run(ECHO, RedisKeys.SHARED, new LuaTable().put("value", value));

            assertThat(comparable(reply.fields().get("value"))).isEqualTo(comparable(value));
        }
    }
}
