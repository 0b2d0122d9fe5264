package dev.windlass.api.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Verifies AWS Signature Version 4 against the tokens' secrets. The secret alone identifies a token, so the access key id
 * and the region may be anything. Thread-safe.
 */
public final class SignatureV4 {
    public static final String ALGORITHM = "AWS4-HMAC-SHA256";

    private static final Duration MAX_CLOCK_SKEW = Duration.ofMinutes(15);
    private static final int MAX_CACHED_SCOPES = 16;
    private static final Pattern AUTHORIZATION = Pattern.compile(ALGORITHM
            + " ++Credential=[^/,]*+/(?<scope>(?<date>\\d{8})/[\\w.-]{1,64}+/sqs/aws4_request),"
            + " *+SignedHeaders=(?<headers>[!-+\\--~]{1,2000}+), *+Signature=(?<signature>[0-9a-f]{64})");
    private static final Pattern SPACES = Pattern.compile(" {2,}");
    private static final DateTimeFormatter TIME_FORMAT =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** The target names the operation, so a captured request could otherwise be resent as another operation. */
    private static final List<String> REQUIRED_HEADERS = List.of("host", "x-amz-target");

    /** The result of a verification. */
    public sealed interface Result {}

    public record Verified(ApiPrincipal principal) implements Result {}

    public record Malformed(String detail) implements Result {}

    public record Expired(String detail) implements Result {}

    public record Mismatch(String detail) implements Result {}

    private final List<Tokens.Token> tokens;
    private final Map<String, List<byte[]>> signingKeysByScope = new ConcurrentHashMap<>();

    public SignatureV4(Tokens tokens) {
        this.tokens = tokens.list();
    }

    /** Verifies a POST to {@code path}, which has no query and no character that needs percent-encoding. */
    public Result verify(String path, HttpHeaders headers, byte[] body, Instant now) {
        Matcher authorization = AUTHORIZATION.matcher(headers.get(HttpHeaderNames.AUTHORIZATION, ""));
        if (!authorization.matches()) {
            return new Malformed("Authorization: expected Signature Version 4 for the service sqs, or a bearer token");
        }
        List<String> signedHeaders = List.of(authorization.group("headers").split(";"));
        if (!signedHeaders.containsAll(REQUIRED_HEADERS)
                || new HashSet<>(signedHeaders).size() < signedHeaders.size()) {
            return new Malformed("SignedHeaders: expected distinct names that include host and x-amz-target");
        }
        String time = headers.get("x-amz-date", "");
        Instant signedAt = parseTime(time);
        if (signedAt == null || !time.startsWith(authorization.group("date"))) {
            return new Malformed("X-Amz-Date: expected a time such as 20260102T030405Z on the date of the credential");
        }
        if (Duration.between(signedAt, now).abs().compareTo(MAX_CLOCK_SKEW) > 0) {
            return new Expired("X-Amz-Date is not within 15 minutes of the server's time; check both clocks");
        }
        String scope = authorization.group("scope");
        String canonicalRequest = formatCanonicalRequest(path, headers, signedHeaders, body);
        // Header values were decoded as Latin-1, so this restores the bytes that the client signed.
        String stringToSign =
                String.join("\n", ALGORITHM, time, scope, computeSha256(canonicalRequest.getBytes(ISO_8859_1)));
        return findSigner(scope, stringToSign, HexFormat.of().parseHex(authorization.group("signature")));
    }

    private static @Nullable Instant parseTime(String time) {
        try {
            return TIME_FORMAT.parse(time, Instant::from);
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static String formatCanonicalRequest(
            String path, HttpHeaders headers, List<String> signedHeaders, byte[] body) {
        StringBuilder request =
                new StringBuilder(512).append("POST\n").append(path).append("\n\n");
        for (String name : signedHeaders) {
            String values = String.join(",", headers.getAll(name));
            request.append(name)
                    .append(':')
                    .append(SPACES.matcher(values).replaceAll(" "))
                    .append('\n');
        }
        return request.append('\n')
                .append(String.join(";", signedHeaders))
                .append('\n')
                .append(computeSha256(body))
                .toString();
    }

    private Result findSigner(String scope, String stringToSign, byte[] signature) {
        if (signingKeysByScope.size() > MAX_CACHED_SCOPES) {
            signingKeysByScope.clear();
        }
        List<byte[]> signingKeys = signingKeysByScope.computeIfAbsent(
                scope,
                _ -> tokens.stream()
                        .map(token -> deriveSigningKey(token.secret(), scope))
                        .toList());
        for (int i = 0; i < tokens.size(); i++) {
            if (MessageDigest.isEqual(
                    Hmac.create(signingKeys.get(i), stringToSign).doFinal(), signature)) {
                return new Verified(tokens.get(i).principal());
            }
        }
        return new Mismatch(
                "the signature matches no token; use a token's secret as the secret access key, and have any"
                        + " proxy forward the Host header unchanged");
    }

    private static byte[] deriveSigningKey(byte[] secret, String scope) {
        byte[] key = ("AWS4" + new String(secret, UTF_8)).getBytes(UTF_8);
        for (String part : scope.split("/", -1)) {
            key = Hmac.create(key, part).doFinal();
        }
        return key;
    }

    /** Returns the digest in lowercase hex. */
    public static String computeSha256(byte[] content) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
