package dev.windlass.api.webhook;

import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.Validation;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** One provider's webhook: how its deliveries are verified, and the queue that they go to. */
public final class Webhook {
    private final String name;
    private final String queue;
    private final WebhookVerifier verifier;

    private Webhook(String name, String queue, WebhookVerifier verifier) {
        this.name = name;
        this.queue = queue;
        this.verifier = verifier;
    }

    private enum Scheme {
        STRIPE,
        GITHUB,
        STANDARD
    }

    /** Reads {@code {verify: stripe, secret: ..., queue: ...}}. No error quotes the secret. */
    public static Webhook fromJson(String name, JsonNode json) {
        JsonField field = JsonField.root(json);
        Validation.name(field.path(), name);
        if (!field.node().isObject()) {
            throw field.invalid("expected an object with verify, secret and queue");
        }
        field.object("verify", "secret", "queue");
        List<String> secrets = readSecrets(field.required("secret"));
        WebhookVerifier verifier = switch (field.required("verify").choice(Scheme.class)) {
            case STRIPE -> new StripeVerifier(secrets);
            case GITHUB -> new GitHubVerifier(secrets);
            case STANDARD -> field.within(() -> new StandardVerifier(secrets));
        };
        JsonField queue = field.required("queue");
        return new Webhook(name, Validation.name(queue.path(), queue.text()), verifier);
    }

    /** Reads one secret, or a list of the secrets that are valid during a rotation. */
    private static List<String> readSecrets(JsonField field) {
        List<JsonField> secrets = field.node().isArray() ? field.items() : List.of(field);
        if (secrets.isEmpty()
                || secrets.stream()
                        .anyMatch(secret ->
                                !secret.node().isString() || secret.text().isBlank())) {
            throw field.invalid("expected the provider's signing secret, as a string, or a list of secrets");
        }
        return secrets.stream().map(secret -> secret.text().strip()).toList();
    }

    public String name() {
        return name;
    }

    public String queue() {
        return queue;
    }

    WebhookVerifier verifier() {
        return verifier;
    }

    @Override
    public String toString() {
        return "hook " + name;
    }
}
