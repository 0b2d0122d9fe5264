package dev.windlass.api.sqs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.json.JsonText;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MessageBodyTest {
    private static final List<String> FRAGMENTS = List.of(
            "{", "}", "[", "]", "\"", "\\", " ", "\n", "\r", "1", "-", "e", "null", "\"a\"", ":", ",", "é", "😀",
            "\uFEFF", "\\u0000");

    @Test
    void everyBodyIsRestoredByteForByte() {
        Random random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            String body = random.ints(random.nextInt(1, 6), 0, FRAGMENTS.size())
                    .mapToObj(FRAGMENTS::get)
                    .collect(Collectors.joining());
            MessageBody encoded = MessageBody.encode(body);

            assertThat(new MessageBody(JsonText.parse(encoded.payload().bytes()), encoded.attributes()).decode())
                    .isEqualTo(body);
        }
    }

    @Test
    void aJsonBodyIsThePayload() {
        assertThat(MessageBody.encode("{\"n\":  1.0}"))
                .isEqualTo(new MessageBody(JsonText.parse("{\"n\":  1.0}"), Map.of()));
    }

    @Test
    void otherTextIsAJsonString() {
        assertThat(MessageBody.encode("two words"))
                .isEqualTo(new MessageBody(JsonText.parse("\"two words\""), Map.of()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"\"", "\"\\ud800\"", "\"\\u0000\""})
    void aStringPayloadThatIsNoValidBodyStaysJson(String payload) {
        assertThat(new MessageBody(JsonText.parse(payload), Map.of()).decode()).isEqualTo(payload);
    }
}
