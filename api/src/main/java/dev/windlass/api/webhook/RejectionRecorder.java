package dev.windlass.api.webhook;

import static java.util.Objects.requireNonNull;

import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.api.problem.Problem;
import dev.windlass.api.server.Request;
import dev.windlass.error.StorageException;
import dev.windlass.internal.text.Strings;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records the deliveries that have a valid signature but did not become a job, in the log, a counter and the audit log.
 * Some providers never retry, so this is the operator's only notice of the loss.
 */
public final class RejectionRecorder {
    private static final Logger LOG = LoggerFactory.getLogger(RejectionRecorder.class);

    private final Map<String, Counter> countersByWebhook = new HashMap<>();

    /** Registers every counter at zero, so that an alert on its increase sees the first rejection. */
    public RejectionRecorder(WebhookRegistry webhooks, MeterRegistry metrics) {
        for (String name : webhooks.names()) {
            countersByWebhook.put(
                    name,
                    Counter.builder("windlass.webhooks.rejected")
                            .description("Deliveries with a valid signature that were rejected")
                            .tag("hook", name)
                            .register(metrics));
        }
    }

    /** Records only the status of {@code problem}, because a parser's message can quote the body. */
    void record(Webhook webhook, AuthorizedClient client, Request request, Problem problem) {
        String id = webhook.verifier().findDeliveryId(request.headers());
        String detail = "delivery" + (id == null ? "" : " " + Strings.quote(id)) + " of " + request.bodyLength()
                + " bytes: " + problem.status() + " " + problem.title();
        LOG.error("Hook {} rejected a signed {}", webhook.name(), detail);
        requireNonNull(countersByWebhook.get(webhook.name())).increment();
        // A 429 or 503 can affect every delivery, and would displace the other audit entries.
        if (!problem.isRetryable()) {
            try {
                client.recordAudit("webhook.reject", webhook.queue(), detail);
            } catch (StorageException e) {
                LOG.warn("Could not write the audit entry for hook {}: {}", webhook.name(), e.getMessage());
            }
        }
    }
}
