package dev.windlass.api.webhook;

import dev.windlass.api.auth.Hmac;
import dev.windlass.api.problem.Problem;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.JsonInput;
import dev.windlass.internal.util.StandardWebhooks;
import dev.windlass.json.JsonText;
import io.netty.handler.codec.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** One signature scheme. The body is verified as it streams, so a body that is too large to buffer can be verified too. */
sealed interface WebhookVerifier permits StripeVerifier, GitHubVerifier, StandardVerifier {
    /** The maximum clock difference. The official Stripe and Standard Webhooks libraries use the same value. */
    Duration TOLERANCE = StandardWebhooks.TOLERANCE;

    /** A verified delivery. A redelivery has the same {@code id}. */
    record Delivery(String id, @Nullable String type, JsonText payload) {}

    /** Returns a MAC for each key, which has consumed the signed content that precedes the body. */
    List<Mac> createMacs(HttpHeaders headers);

    /** Throws a 401 {@link Problem} unless the headers contain one of {@code digests} and a current timestamp. */
    void verify(HttpHeaders headers, List<byte[]> digests, Instant now);

    /** Parses a verified request. */
    Delivery parse(HttpHeaders headers, byte[] body);

    /** Returns the delivery's id if the scheme sends it in a header. */
    @Nullable
    String findDeliveryId(HttpHeaders headers);

    static String requireHeader(HttpHeaders headers, String name) {
        String value = headers.get(name);
        if (value == null || value.isEmpty()) {
            throw new Problem(401, "the " + name + " header is missing");
        }
        return value;
    }

    static void checkSignature(String headerName, List<String> signatures, Stream<String> expectedSignatures) {
        if (expectedSignatures.noneMatch(
                expected -> signatures.stream().anyMatch(signature -> Hmac.isEqual(expected, signature)))) {
            throw new Problem(401, headerName + " does not match the body; check the hook's secret");
        }
    }

    static void checkTimestamp(String epochSeconds, Instant now) {
        if (!epochSeconds.matches("\\d{1,12}")
                || Math.abs(now.getEpochSecond() - Long.parseLong(epochSeconds)) > TOLERANCE.toSeconds()) {
            throw new Problem(
                    401,
                    "the signature's time is not within " + Durations.format(TOLERANCE)
                            + " of the server's; check both clocks");
        }
    }

    /** Returns a top-level string field of {@code payload}, without building a tree. */
    static @Nullable String findString(JsonText payload, String name) {
        return JsonInput.<Optional<String>>read(payload.bytes(), input -> {
                    JsonParser parser = input.parser();
                    while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
                        if (parser.nextToken() == JsonToken.VALUE_STRING && name.equals(parser.currentName())) {
                            return Optional.of(parser.getString());
                        }
                        parser.skipChildren();
                    }
                    return Optional.empty();
                })
                .orElse(null);
    }
}
