package dev.windlass.internal.util;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.Base64;
import org.junit.jupiter.api.Test;

class StandardWebhooksTest {
    private static final String PLAIN = "a key of twenty-four byt";
    private static final byte[] BODY = "{\"n\":1}".getBytes(UTF_8);
    private static final Instant SENT = Instant.ofEpochSecond(1_900_000_000);

    /** From {@code openssl dgst -sha256 -hmac} over the id, the timestamp and the body, joined by dots. */
    private static final String SIGNATURE = "v1,OpM00NEzyUqk5VCV5casZo015UUIgcBMuvRms8v9cik=";

    private final StandardWebhooks webhooks = StandardWebhooks.of(PLAIN);

    @Test
    void aPrefixedSecretIsBase64AndAPlainOneIsItsOwnBytes() {
        String prefixed = "whsec_" + Base64.getEncoder().encodeToString(PLAIN.getBytes(UTF_8));

        assertThat(StandardWebhooks.of(prefixed).sign("job-1", 1_900_000_000, BODY))
                .isEqualTo(SIGNATURE);
        assertThat(webhooks.sign("job-1", 1_900_000_000, BODY)).isEqualTo(SIGNATURE);
    }

    @Test
    void oneGoodSignatureAmongOthersIsEnough() {
        assertThat(webhooks.verify("job-1", "1900000000", "v1,AAAA junk " + SIGNATURE, BODY, SENT))
                .isTrue();
    }

    @Test
    void aChangedOrStaleMessageIsRefused() {
        assertThat(webhooks.verify("job-2", "1900000000", SIGNATURE, BODY, SENT))
                .isFalse();
        assertThat(webhooks.verify("job-1", "1900000001", SIGNATURE, BODY, SENT))
                .isFalse();
        assertThat(webhooks.verify("job-1", "soon", SIGNATURE, BODY, SENT)).isFalse();
        assertThat(webhooks.verify("job-1", "1900000000", SIGNATURE, new byte[0], SENT))
                .isFalse();
        assertThat(webhooks.verify("job-1", "1900000000", SIGNATURE.replace("v1,", "v2,"), BODY, SENT))
                .isFalse();
        assertThat(webhooks.verify("job-1", "1900000000", SIGNATURE, BODY, SENT.plusSeconds(301)))
                .isFalse();
        assertThat(webhooks.verify("job-1", "1900000000", SIGNATURE, BODY, SENT.minusSeconds(301)))
                .isFalse();
    }

    @Test
    void aBrokenSecretIsRefusedWithoutBeingShown() {
        assertThatThrownBy(() -> StandardWebhooks.of("whsec_hunter2!"))
                .hasMessageContaining("base64")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> StandardWebhooks.of("whsec_")).hasMessageContaining("empty");
    }
}
