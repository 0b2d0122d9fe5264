package dev.windlass.api.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.api.auth.Hmac;
import dev.windlass.error.InvalidInputException;
import dev.windlass.json.JsonText;
import io.netty.handler.codec.http.HttpHeaders;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/** Stripe signs the timestamp and the body with each active secret. A retry has a new signature and the same event id. */
final class StripeVerifier implements WebhookVerifier {
    private static final String SIGNATURE = "Stripe-Signature";

    private final List<byte[]> keys;

    StripeVerifier(List<String> secrets) {
        this.keys = secrets.stream().map(secret -> secret.getBytes(UTF_8)).toList();
    }

    @Override
    public List<Mac> createMacs(HttpHeaders headers) {
        return keys.stream()
                .map(key -> Hmac.create(key, readTimestamp(headers) + "."))
                .toList();
    }

    @Override
    public void verify(HttpHeaders headers, List<byte[]> digests, Instant now) {
        WebhookVerifier.checkSignature(
                SIGNATURE, readValues(headers, "v1="), digests.stream().map(HexFormat.of()::formatHex));
        WebhookVerifier.checkTimestamp(readTimestamp(headers), now);
    }

    @Override
    public Delivery parse(HttpHeaders headers, byte[] body) {
        JsonText event = JsonText.parse(body);
        String id = WebhookVerifier.findString(event, "id");
        if (id == null) {
            throw new InvalidInputException("id", "is required; expected a Stripe event");
        }
        return new Delivery(id, WebhookVerifier.findString(event, "type"), event);
    }

    @Override
    public @Nullable String findDeliveryId(HttpHeaders headers) {
        return null;
    }

    private static String readTimestamp(HttpHeaders headers) {
        return readValues(headers, "t=").stream().findFirst().orElse("");
    }

    private static List<String> readValues(HttpHeaders headers, String prefix) {
        return Stream.of(WebhookVerifier.requireHeader(headers, SIGNATURE).split(",", -1))
                .map(String::strip)
                .filter(item -> item.startsWith(prefix))
                .map(item -> item.substring(prefix.length()))
                .toList();
    }
}
