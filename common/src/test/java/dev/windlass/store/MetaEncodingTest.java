package dev.windlass.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.store.queue.QueueScripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MetaEncodingTest extends QueueFixture {
    private static final Script ENCODE_META = QueueScripts.reading("encode_meta");
    private static final Pattern COUNTER = Pattern.compile("\\b(?:totals|counts|list|(?<=meta\\.)history)\\.\\w+");

    /** Every counter that a script names, so that one which the encoding lacks fails these tests. */
    private static final Set<String> COUNTER_PATHS = new TreeSet<>(Set.of("history.bytes"));

    @BeforeAll
    static void findCounters() throws IOException {
        try (Stream<Path> paths = Files.walk(Path.of("src/main/resources/dev/windlass/lua"))) {
            for (Path script : paths.filter(Files::isRegularFile).toList()) {
                COUNTER.matcher(Files.readString(script).replaceAll("--.*", ""))
                        .results()
                        .forEach(match -> COUNTER_PATHS.add(match.group()));
            }
        }
    }

    /** The counts of other fields cover both MessagePack map headers. */
    @ParameterizedTest
    @ValueSource(ints = {1, 8, 9, 15, 16, 40})
    void everyReaderGetsEveryField(int otherFieldCount) {
        LuaTable meta = createMeta(otherFieldCount);

        LuaTable response = encode(meta);

        assertThat(flatten(response.message("decoded"))).isEqualTo(flatten(meta));
        assertThat(flatten(response.message("decodedAsMap"))).containsAllEntriesOf(flatten(meta));
        assertThat(flatten(response.message("decodedAfterFirstRelease"))).containsAllEntriesOf(flatten(meta));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 16})
    void addingWaitingJobsChangesOnlyTheirCounters(int otherFieldCount) {
        LuaTable meta = createMeta(otherFieldCount);
        Map<String, Long> expected = flatten(meta);
        Stream.of("totals.enqueued", "list.live", "counts.waiting")
                .forEach(path -> expected.merge(path, 3L, Long::sum));

        assertThat(flatten(encode(meta).message("appended"))).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 16})
    void theHeaderIsNotTrustedAfterTheFirstReleaseHasWritten(int otherFieldCount) {
        LuaTable response = encode(createMeta(otherFieldCount));

        assertThat(response.texts("header")).containsExactly("1", "2", "1");
        assertThat(response.list("headerAfterFirstRelease")).isEmpty();
    }

    private static LuaTable createMeta(int otherFieldCount) {
        Random random = new Random(otherFieldCount);
        LuaTable meta = new LuaTable().put("format", 1);
        for (String path : COUNTER_PATHS) {
            String[] names = path.split("\\.", 2);
            meta.put(names[0], meta.message(names[0]).put(names[1], random.nextLong(-5, 1L << 50)));
        }
        for (int index = 0; index < otherFieldCount; index++) {
            meta.put("field" + index, random.nextInt());
        }
        return meta;
    }

    private LuaTable encode(LuaTable meta) {
        return RedisClientRuntime.of(windlass.runtime())
                .redis()
                .run(ENCODE_META, QUEUE, new LuaTable().put("meta", meta));
    }

    private static Map<String, Long> flatten(LuaTable table) {
        Map<String, Long> numberByPath = new TreeMap<>();
        table.fields().forEach((name, value) -> {
            if (value instanceof LuaTable nested) {
                flatten(nested).forEach((path, number) -> numberByPath.put(name + "." + path, number));
            } else {
                numberByPath.put(name, table.number(name));
            }
        });
        return numberByPath;
    }
}
