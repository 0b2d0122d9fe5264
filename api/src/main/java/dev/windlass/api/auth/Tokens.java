package dev.windlass.api.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.JsonField;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The server's tokens. No error quotes any part of the list. */
public final class Tokens {
    private static final Pattern ENTRY = Pattern.compile(
            "(?:(?<name>[A-Za-z0-9._@-]{1,64})=)?(?<role>enqueue|read|work|admin)"
                    + "(?:@(?<queues>[A-Za-z0-9._*-]{1,100}))?:(?<secret>[!-~]+)",
            Pattern.CASE_INSENSITIVE);

    /** The {@code secret} is kept only to verify signatures. A bearer token is compared by its {@code digest}. */
    record Token(byte[] digest, byte[] secret, ApiPrincipal principal) {}

    private final List<Token> tokens;

    private Tokens(List<Token> tokens) {
        this.tokens = tokens;
    }

    /** Parses {@code role:secret,name=role@queues:secret}. A secret that is listed several times gets every listed role. */
    public static Tokens parse(String list) {
        List<String> entries = Stream.of(list.replace("\uFEFF", "").split("[,\r\n]", -1))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .toList();
        if (entries.isEmpty() && !list.isBlank()) {
            throw createSyntaxError(0);
        }
        Map<String, List<ApiPrincipal.Grant>> grantsBySecret = new LinkedHashMap<>();
        Map<String, String> namesBySecret = new HashMap<>();
        for (int i = 0; i < entries.size(); i++) {
            Matcher entry = ENTRY.matcher(entries.get(i));
            if (!entry.matches()) {
                throw createSyntaxError(i);
            }
            String secret = entry.group("secret");
            String name = entry.group("name");
            if (name != null && !name.equals(namesBySecret.computeIfAbsent(secret, _ -> name))) {
                throw createEntryError(i, "gives a second name to the secret of an earlier entry; use one name");
            }
            Role role = JsonField.choice("", entry.group("role"), Role.class);
            Glob queues = entry.group("queues") == null ? Glob.ALL : new Glob(entry.group("queues"));
            grantsBySecret.computeIfAbsent(secret, _ -> new ArrayList<>()).add(new ApiPrincipal.Grant(role, queues));
        }
        return new Tokens(grantsBySecret.entrySet().stream()
                .map(entry -> createToken(entry.getKey(), namesBySecret.get(entry.getKey()), entry.getValue()))
                .toList());
    }

    private static Token createToken(String secret, @Nullable String name, List<ApiPrincipal.Grant> grants) {
        byte[] digest = computeDigest(secret);
        String label = ApiPrincipal.formatRoles(grants) + " " + HexFormat.of().formatHex(digest, 0, 3);
        return new Token(
                digest,
                secret.getBytes(UTF_8),
                new ApiPrincipal(grants, name == null ? label : name + " (" + label + ")"));
    }

    private static InvalidInputException createSyntaxError(int index) {
        return createEntryError(
                index,
                "is not [name=]role[@queues]:secret, where the name is up to 64 letters, digits and ._@-, the role is"
                        + " enqueue, read, work or admin, and the secret is ASCII with no whitespace or comma");
    }

    private static InvalidInputException createEntryError(int index, String problem) {
        return new InvalidInputException("WINDLASS_TOKENS", "entry " + (index + 1) + " " + problem);
    }

    public boolean isEmpty() {
        return tokens.isEmpty();
    }

    /** Returns the principal that holds {@code secret}. */
    public ApiPrincipal authenticate(@Nullable String secret) {
        if (tokens.isEmpty()) {
            return ApiPrincipal.LOCAL;
        }
        Token token = secret == null ? null : findToken(secret);
        return token == null ? ApiPrincipal.ANONYMOUS : token.principal();
    }

    /** Returns the principal of the request's bearer token. */
    ApiPrincipal authenticateBearer(HttpHeaders headers) {
        String scheme = "Bearer ";
        String value = headers.get(HttpHeaderNames.AUTHORIZATION);
        boolean bearer = value != null && value.regionMatches(true, 0, scheme, 0, scheme.length());
        return authenticate(bearer ? value.substring(scheme.length()).strip() : null);
    }

    /** Compares every digest in constant time, so the duration reveals nothing about the secrets. */
    @Nullable
    Token findToken(String secret) {
        byte[] digest = computeDigest(secret);
        Token found = null;
        for (Token token : tokens) {
            found = MessageDigest.isEqual(digest, token.digest()) ? token : found;
        }
        return found;
    }

    List<Token> list() {
        return tokens;
    }

    private static byte[] computeDigest(String secret) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(secret.getBytes(UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
