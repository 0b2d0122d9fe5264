package dev.windlass.worker.http;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.util.StandardWebhooks;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * Where a queue's jobs are posted. Any part of it may be a secret, so neither its errors nor its text show one.
 *
 * @param url credentials in it are sent as Basic authorization
 * @param headers sent with every request
 * @param secrets each adds a Standard Webhooks signature to every request; two are for a rotation
 */
public record Endpoint(URI url, Map<String, String> headers, List<String> secrets) {
    private static final Pattern NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
    private static final Pattern VALUE = Pattern.compile("[\\t -~]*");
    private static final Pattern OURS = Pattern.compile(
            "content-length|transfer-encoding|connection|upgrade|expect|idempotency-key|trace(parent|state)"
                    + "|windlass-(job-id|attempt|scheduled-for|event-(type|subject|time))|webhook-(id|timestamp|signature)",
            Pattern.CASE_INSENSITIVE);

    public Endpoint {
        Address.of(url);
        headers.forEach(Endpoint::checkHeader);
        headers = Map.copyOf(headers);
        secrets = List.copyOf(secrets);
        if (!secrets.isEmpty()) {
            StandardWebhooks.of(secrets);
        }
    }

    public static Endpoint of(String url) {
        try {
            return new Endpoint(new URI(url.strip()), Map.of(), List.of());
        } catch (URISyntaxException e) {
            throw Address.invalid();
        }
    }

    /** Reads {@code {url, headers, secret}}. */
    public static Endpoint fromJson(JsonNode json) {
        JsonField http = JsonField.root(json);
        if (!http.node().isObject()) {
            throw http.invalid("expected an object such as {url: \"http://127.0.0.1:3000/jobs\"}");
        }
        http.object("url", "headers", "secret");
        Map<String, String> headers = new HashMap<>();
        http.optional("headers").ifPresent(given -> {
            if (!given.node().isObject()) {
                throw given.invalid("expected names with values, such as {Accept: text/plain}");
            }
            given.members()
                    .forEach((name, value) -> headers.put(name, value.text().strip()));
        });
        String url = http.required("url").text();
        List<String> secrets =
                http.optional("secret").map(Endpoint::readSecrets).orElse(List.of());
        return new Endpoint(of(url).url, headers, secrets);
    }

    private static List<String> readSecrets(JsonField field) {
        List<JsonField> items = field.node().isArray() ? field.items() : List.of(field);
        if (items.isEmpty()) {
            throw field.invalid("expected a string, or a list of strings during a rotation");
        }
        return items.stream().map(JsonField::text).toList();
    }

    public Endpoint header(String name, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(name, value);
        return new Endpoint(url, more, secrets);
    }

    public Endpoint secret(String signingSecret) {
        return secrets(List.of(signingSecret));
    }

    public Endpoint secrets(List<String> signingSecrets) {
        return new Endpoint(url, headers, signingSecrets);
    }

    private static void checkHeader(String name, String value) {
        String field = "headers." + name;
        if (!NAME.matcher(name).matches()) {
            throw new InvalidInputException(field, "expected a header name of letters, digits and '-'");
        }
        if (OURS.matcher(name).matches()) {
            throw new InvalidInputException(field, "is a header that Windlass controls; leave it out");
        }
        if (!VALUE.matcher(value).matches()) {
            throw new InvalidInputException(field, "expected one line of ASCII characters");
        }
    }

    @Override
    public String toString() {
        return Address.of(url).toString();
    }
}
