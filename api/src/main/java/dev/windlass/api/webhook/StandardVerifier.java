package dev.windlass.api.webhook;

import dev.windlass.internal.util.StandardWebhooks;
import dev.windlass.json.JsonText;
import io.netty.handler.codec.http.HttpHeaders;
import java.time.Instant;
import java.util.List;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/** Standard Webhooks signs the delivery id, the timestamp and the body. The event type is an optional field of the body. */
final class StandardVerifier implements WebhookVerifier {
    private final StandardWebhooks signer;

    StandardVerifier(List<String> secrets) {
        this.signer = StandardWebhooks.of(secrets);
    }

    /** Svix sends the same scheme with {@code svix-} in place of {@code webhook-} in the header names. */
    private static String resolveHeaderName(HttpHeaders headers, String standardName) {
        return !headers.contains(StandardWebhooks.ID) && headers.contains("svix-id")
                ? standardName.replace("webhook-", "svix-")
                : standardName;
    }

    private static String requireHeader(HttpHeaders headers, String standardName) {
        return WebhookVerifier.requireHeader(headers, resolveHeaderName(headers, standardName));
    }

    @Override
    public List<Mac> createMacs(HttpHeaders headers) {
        String id = requireHeader(headers, StandardWebhooks.ID);
        String timestamp = requireHeader(headers, StandardWebhooks.TIMESTAMP);
        WebhookVerifier.checkTimestamp(timestamp, Instant.now());
        return signer.createMacs(id, Long.parseLong(timestamp));
    }

    /** The timestamp was validated by {@link #createMacs}. */
    @Override
    public void verify(HttpHeaders headers, List<byte[]> digests, Instant now) {
        WebhookVerifier.checkSignature(
                resolveHeaderName(headers, StandardWebhooks.SIGNATURE),
                List.of(requireHeader(headers, StandardWebhooks.SIGNATURE).split(" ")),
                digests.stream().map(StandardWebhooks::formatSignature));
    }

    @Override
    public Delivery parse(HttpHeaders headers, byte[] body) {
        JsonText event = JsonText.parse(body);
        return new Delivery(
                requireHeader(headers, StandardWebhooks.ID), WebhookVerifier.findString(event, "type"), event);
    }

    @Override
    public @Nullable String findDeliveryId(HttpHeaders headers) {
        return headers.get(resolveHeaderName(headers, StandardWebhooks.ID));
    }
}
