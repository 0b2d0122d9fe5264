package dev.windlass.api.auth;

import dev.windlass.Windlass;
import dev.windlass.spi.Markers;
import java.time.Instant;
import java.util.List;

/** Creates {@link AuthorizedClient}s. Routes and pages inject this class, and never the {@link Windlass} client. */
public final class ClientAuthorizer {
    private final Windlass windlass;

    public ClientAuthorizer(Windlass windlass) {
        this.windlass = windlass;
    }

    /**
     * Returns a client that is limited to the queues on which {@code principal} has {@code role}.
     *
     * @param channel the first word of the actor in audit entries, such as {@code http}
     * @throws Problem 401 or 403, if the principal has the role on no queue
     */
    public AuthorizedClient authorize(ApiPrincipal principal, Role role, String channel) {
        return new AuthorizedClient(windlass, principal, principal.requireRole(role), channel);
    }

    /** Returns a client that is limited to {@code queue}. Call it only after verifying the delivery's signature. */
    public AuthorizedClient authorizeWebhook(String name, String queue) {
        var grant = new ApiPrincipal.Grant(Role.ENQUEUE, new Glob(queue));
        return authorize(new ApiPrincipal(List.of(grant), name), Role.ENQUEUE, "webhook");
    }

    /** Expiring values that all API processes share. They hold no data of any queue, so they need no role. */
    public Markers markers() {
        return windlass.runtime().markers();
    }

    public String namespace() {
        return windlass.runtime().namespace();
    }

    /** The Redis server's time, which job timestamps use. Does not block. */
    public Instant now() {
        return windlass.runtime().now();
    }
}
