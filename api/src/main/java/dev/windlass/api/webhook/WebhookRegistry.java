package dev.windlass.api.webhook;

import dev.windlass.api.server.AdmissionControl;
import dev.windlass.error.InvalidInputException;
import dev.windlass.error.NotFoundException;
import dev.windlass.internal.text.Strings;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.crypto.Mac;

/** The server's webhooks, by name. */
public final class WebhookRegistry implements AdmissionControl.MacFactory {
    private static final String PATH_PREFIX = "/v1/hooks/";

    private final Map<String, Webhook> webhooksByName = new HashMap<>();

    public WebhookRegistry(List<Webhook> webhooks) {
        for (Webhook webhook : webhooks) {
            if (webhooksByName.put(webhook.name(), webhook) != null) {
                throw new InvalidInputException("hooks." + webhook.name(), "is given twice; remove one");
            }
        }
    }

    /** The client is not authenticated, so the error suggests no other names. */
    Webhook get(String name) {
        Webhook webhook = webhooksByName.get(name);
        if (webhook == null) {
            throw new NotFoundException("there is no hook " + Strings.quote(name) + "; add it to the API's file");
        }
        return webhook;
    }

    Set<String> names() {
        return webhooksByName.keySet();
    }

    @Override
    public List<Mac> createMacs(String path, HttpHeaders headers) {
        if (!path.startsWith(PATH_PREFIX)) {
            return List.of();
        }
        // The router accepts a trailing slash. A name consists of characters that need no percent-encoding.
        String name = path.substring(PATH_PREFIX.length()).replaceFirst("/$", "");
        return get(name).verifier().createMacs(headers);
    }
}
