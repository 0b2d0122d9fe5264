package dev.windlass.api;

import dev.windlass.api.webhook.Webhook;
import dev.windlass.internal.json.Json;
import java.util.List;
import java.util.Map;

/** The servers that last for the whole run of the tests. */
public final class Servers {
    public static final String STRIPE_SECRET = "whsec_for-tests";
    public static final String STANDARD_SECRET = "whsec_Zm9yIHRlc3Rz";
    public static final String UNPREFIXED_SECRET = "YW5vdGhlciBzZWNyZXQ=";
    public static final String GITHUB_SECRET = "It's a Secret to Everybody";

    /** Has no tokens. */
    public static final TestApi OPEN = new TestApi("");

    /** Each secret says what it is for. */
    public static final TestApi GUARDED = new TestApi(
            "admin:all-admin, read:all-read, enqueue:all-enqueue, admin@mail-*:mail-admin, admin@windlass*:windlass-admin,"
                    + " enqueue@mail-*:mixed, read@report-*:mixed, work@mail-*:mail-work",
            hook("stripe", STRIPE_SECRET),
            hook("github", GITHUB_SECRET),
            hook("standard", STANDARD_SECRET),
            createHook("rotating", "standard", List.of(STANDARD_SECRET, UNPREFIXED_SECRET)));

    private Servers() {}

    private static Webhook hook(String provider, String secret) {
        return createHook(provider, provider, secret);
    }

    private static Webhook createHook(String name, String provider, Object secret) {
        Map<String, Object> fields = Map.of("verify", provider, "secret", secret, "queue", "from-" + name);
        return Webhook.fromJson(name, Json.tree(Json.bytes(fields)));
    }
}
