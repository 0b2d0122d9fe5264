package dev.windlass.api.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.api.auth.Hmac;
import dev.windlass.error.InvalidInputException;
import dev.windlass.json.JsonText;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/** GitHub signs only the body, and sends the event type and the delivery id in headers. */
final class GitHubVerifier implements WebhookVerifier {
    private static final String SIGNATURE = "X-Hub-Signature-256";
    private static final String DELIVERY_ID = "X-GitHub-Delivery";
    private static final String FORM_PREFIX = "payload=";

    private final List<byte[]> keys;

    GitHubVerifier(List<String> secrets) {
        this.keys = secrets.stream().map(secret -> secret.getBytes(UTF_8)).toList();
    }

    @Override
    public List<Mac> createMacs(HttpHeaders headers) {
        return keys.stream().map(key -> Hmac.create(key, "")).toList();
    }

    @Override
    public void verify(HttpHeaders headers, List<byte[]> digests, Instant now) {
        List<String> signatures = List.of(WebhookVerifier.requireHeader(headers, SIGNATURE));
        WebhookVerifier.checkSignature(
                SIGNATURE,
                signatures,
                digests.stream().map(digest -> "sha256=" + HexFormat.of().formatHex(digest)));
    }

    @Override
    public Delivery parse(HttpHeaders headers, byte[] body) {
        return new Delivery(
                WebhookVerifier.requireHeader(headers, DELIVERY_ID), headers.get("X-GitHub-Event"), parsePayload(body));
    }

    @Override
    public @Nullable String findDeliveryId(HttpHeaders headers) {
        return headers.get(DELIVERY_ID);
    }

    /** A webhook with the form content type has its JSON in the {@code payload} field. */
    private static JsonText parsePayload(byte[] body) {
        if (!new String(body, 0, Math.min(body.length, FORM_PREFIX.length()), UTF_8).equals(FORM_PREFIX)) {
            return JsonText.parse(body);
        }
        try {
            return JsonText.parse(URLDecoder.decode(new String(body, UTF_8).substring(FORM_PREFIX.length()), UTF_8));
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException("payload", "is not properly form-encoded");
        }
    }
}
