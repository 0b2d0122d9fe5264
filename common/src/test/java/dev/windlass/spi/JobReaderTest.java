package dev.windlass.spi;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.TooLargeException;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobReaderTest {
    private static final List<String> SCALARS = List.of(
            "null",
            "true",
            "false",
            "0",
            "-0.0",
            "1e99999999999",
            "9".repeat(2000),
            "\"\"",
            "\"é😀\\n\\ud800\"",
            "\"]}\\\"\"");

    private final Random random = new Random(1);

    private String oneOf(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String blank() {
        return oneOf(List.of("", "", " ", "\t", "\r\n", "\n\n"));
    }

    private String value(int depth) {
        int kind = depth == 0 ? 0 : random.nextInt(3);
        return kind == 0
                ? oneOf(SCALARS)
                : Stream.generate(() -> blank() + (kind == 1 ? "" : "\"k\":") + value(depth - 1) + blank())
                        .limit(random.nextInt(4))
                        .collect(Collectors.joining(",", kind == 1 ? "[" : "{", kind == 1 ? "]" : "}"));
    }

    @Test
    void payloadsAreCutByteForByteHoweverTheFileWasSaved() {
        for (int round = 0; round < 500; round++) {
            List<String> payloads =
                    Stream.generate(() -> value(3)).limit(1 + random.nextInt(4)).toList();
            List<String> jobs = payloads.stream()
                    .map(json -> "{\"payload\":" + blank() + json + blank() + "}")
                    .toList();
            String mark = oneOf(List.of("", "\uFEFF")) + blank();
            String file = random.nextBoolean()
                    ? "[" + String.join("," + blank(), jobs) + "]"
                    : String.join("\r\n" + blank(), jobs);

            assertThat(JobReader.batch("q", (mark + file + blank()).getBytes(UTF_8)))
                    .map(job -> job.payload().toString())
                    .isEqualTo(payloads);
            assertThat(JsonText.parse(mark + payloads.get(0) + blank()).text()).isEqualTo(payloads.get(0));
        }
    }

    @Test
    void mangledInputIsRefusedOrReadAsSoundJson() {
        for (int round = 0; round < 5000; round++) {
            byte[] body = ("{\"" + oneOf(JobReader.FIELDS) + "\":" + value(1) + ",\"payload\":" + value(2) + "}")
                    .getBytes(UTF_8);
            for (int flips = random.nextInt(3); flips > 0; flips--) {
                body[random.nextInt(body.length)] = (byte) random.nextInt(256);
            }
            try {
                JsonText payload = (JsonText) JobReader.one("q", body).payload();
                assertThat(JsonText.parse(payload.text())).isEqualTo(payload);
            } catch (InvalidInputException e) {
                assertThat(e.getMessage()).hasSizeBetween(10, 500);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"e9", "c080", "eda080", "f4908080", "e080af", "ff"})
    void bytesThatAreNotUtf8AreRefused(String hex) {
        assertThatThrownBy(() -> JsonText.parse(HexFormat.of().parseHex("22" + hex + "22")))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("UTF-8");
    }

    @Test
    void utf16IsNamedAsTheCause() {
        assertThatThrownBy(() -> JobReader.batch("q", "{}".getBytes(UTF_16))).hasMessageContaining("save it as UTF-8");
    }

    @Test
    void limitsAreExact() {
        IntFunction<JsonText> nested = depth -> JsonText.parse("[".repeat(depth) + "]".repeat(depth));
        IntFunction<List<NewJob>> batch =
                size -> JobReader.batch("q", "{}\n".repeat(size).getBytes(UTF_8));

        assertThat(nested.apply(200).bytes()).hasSize(400);
        assertThatThrownBy(() -> nested.apply(201)).hasMessageContaining("200 deep");
        assertThatThrownBy(() -> nested.apply(1_000_000)).hasMessageContaining("200 deep");
        assertThat(batch.apply(10_000)).hasSize(10_000);
        assertThatThrownBy(() -> batch.apply(10_001)).isInstanceOf(TooLargeException.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"dealy": "1s"}                   | [1].dealy: unknown field; did you mean "delay"?
            {"delay": 10}                     | [1].delay: expected a duration
            {"runAt": "2030-01-01T00:00:00"}  | [1].runAt: expected a time with an offset
            {"priority": 101}                 | [1].priority: expected -100 to 100
            {"priority": 1e99999999999}       | [1].priority:
            {"backoff": {"initial": 10}}      | [1].backoff.initial: expected a duration
            {"backoff": {"max": 1, "max": 2}} | [1].backoff:
            {"group": "a", "group": "b"}      | [1].group: is given twice
            {"payload": [1,}                  | not valid JSON at line 2
            """)
    void anErrorNamesItsPlace(String second, String message) {
        assertThatThrownBy(() -> JobReader.batch("q", ("{}\n" + second).getBytes(UTF_8)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith(message);
    }
}
