package dev.windlass.api.sqs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MessageAttributesTest {
    @Test
    void aStoredBinaryValueThatIsNotBase64IsDeliveredAsAString() {
        MessageAttributes attributes =
                MessageAttributes.select(Map.of("icon", "!", "icon:type", "Binary"), List.of("All"));

        assertThat(attributes.values()).isEqualTo(Map.of("icon", new MessageAttributes.Value("String", "!")));
    }
}
