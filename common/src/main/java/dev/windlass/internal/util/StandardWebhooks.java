package dev.windlass.internal.util;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;

import dev.windlass.error.InvalidInputException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs and verifies messages by the symmetric scheme of Standard Webhooks. It is safe to share between threads. */
public final class StandardWebhooks {
    public static final String ID = "webhook-id";
    public static final String TIMESTAMP = "webhook-timestamp";
    public static final String SIGNATURE = "webhook-signature";

    /** How far a timestamp may be from the receiver's clock, as in the reference libraries. */
    public static final Duration TOLERANCE = ofMinutes(5);

    private static final String PREFIX = "whsec_";
    private static final Pattern SECONDS = Pattern.compile("\\d{1,12}");
    private static final Pattern BASE64 =
            Pattern.compile("(?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{2}(?:==)?|[A-Za-z0-9+/]{3}=?)?");

    private final List<SecretKeySpec> keys;

    private StandardWebhooks(List<SecretKeySpec> keys) {
        this.keys = keys;
    }

    public static StandardWebhooks of(String secret) {
        return of(List.of(secret));
    }

    /** Signs with every secret and accepts a signature by any of them, as the rotation of a secret requires. */
    public static StandardWebhooks of(List<String> secrets) {
        if (secrets.isEmpty()) {
            throw new InvalidInputException("secret", "is empty; give it a value");
        }
        return new StandardWebhooks(secrets.stream()
                .flatMap(StandardWebhooks::decodeKeys)
                .map(key -> new SecretKeySpec(key, "HmacSHA256"))
                .toList());
    }

    /**
     * The key is the Base64 that follows {@code whsec_}. Without that prefix the reference libraries still decode a secret,
     * and other peers use its UTF-8 bytes, so a secret that is valid Base64 gives both keys.
     */
    private static Stream<byte[]> decodeKeys(String secret) {
        boolean prefixed = secret.startsWith(PREFIX);
        String encoded = prefixed ? secret.substring(PREFIX.length()).strip() : secret;
        if (encoded.isEmpty()) {
            throw new InvalidInputException("secret", "is empty; give it a value");
        }
        if (BASE64.matcher(encoded).matches()) {
            byte[] decoded = Base64.getDecoder().decode(encoded);
            return prefixed ? Stream.of(decoded) : Stream.of(secret.getBytes(UTF_8), decoded);
        }
        if (prefixed) {
            throw new InvalidInputException("secret", "expected base64 after \"whsec_\"; copy the whole secret again");
        }
        return Stream.of(secret.getBytes(UTF_8));
    }

    /** The value of the {@code webhook-signature} header: a signature for each key. */
    public String sign(String id, long epochSeconds, byte[] body) {
        return computeSignatures(id, epochSeconds, body).collect(Collectors.joining(" "));
    }

    private Stream<String> computeSignatures(String id, long epochSeconds, byte[] body) {
        return createMacs(id, epochSeconds).stream().map(mac -> formatSignature(mac.doFinal(body)));
    }

    public static String formatSignature(byte[] digest) {
        return "v1," + Base64.getEncoder().encodeToString(digest);
    }

    /** Returns a MAC for each key that has consumed the signed prefix, so that the caller can stream the body into it. */
    public List<Mac> createMacs(String id, long epochSeconds) {
        byte[] prefix = (id + "." + epochSeconds + ".").getBytes(UTF_8);
        return keys.stream().map(key -> createMac(key, prefix)).toList();
    }

    private static Mac createMac(SecretKeySpec key, byte[] prefix) {
        try {
            Mac mac = Mac.getInstance(key.getAlgorithm());
            mac.init(key);
            mac.update(prefix);
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has HmacSHA256", e);
        }
    }

    /** Whether the timestamp is within {@link #TOLERANCE} of now, and the message {@link #matches}. */
    public boolean verify(String id, String timestamp, String signatures, byte[] body, Instant now) {
        return SECONDS.matcher(timestamp).matches()
                && Math.abs(now.getEpochSecond() - Long.parseLong(timestamp)) <= TOLERANCE.toSeconds()
                && matches(id, Long.parseLong(timestamp), signatures, body);
    }

    /** Whether one of the header's signatures is ours, compared in constant time. It does not look at the clock. */
    public boolean matches(String id, long epochSeconds, String signatures, byte[] body) {
        return computeSignatures(id, epochSeconds, body)
                .anyMatch(expected -> Stream.of(signatures.split(" "))
                        .anyMatch(given -> MessageDigest.isEqual(expected.getBytes(UTF_8), given.getBytes(UTF_8))));
    }
}
