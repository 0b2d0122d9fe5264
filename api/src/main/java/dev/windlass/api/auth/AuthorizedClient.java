package dev.windlass.api.auth;

import dev.windlass.Windlass;
import java.time.Instant;

/**
 * The only access from a route or a page to the {@link Windlass} client. Every operation either filters its result to the
 * permitted queues or throws a 403 {@link Problem}.
 */
public final class AuthorizedClient {
    private final Windlass windlass;
    private final ApiPrincipal principal;
    private final QueuePermission permission;
    private final String channel;

    AuthorizedClient(Windlass windlass, ApiPrincipal principal, QueuePermission permission, String channel) {
        this.windlass = windlass;
        this.principal = principal;
        this.permission = permission;
        this.channel = channel;
    }

    public ApiPrincipal principal() {
        return principal;
    }

    public QueuePermission permission() {
        return permission;
    }

    /** The Redis server's time, which job timestamps use. Does not block. */
    public Instant now() {
        return windlass.runtime().now();
    }

    public AuthorizedProducer producer() {
        return new AuthorizedProducer(windlass, permission);
    }

    public AuthorizedPull pull() {
        return new AuthorizedPull(windlass.runtime().pullStore(), permission);
    }

    public AuthorizedQueues queues() {
        return new AuthorizedQueues(windlass(), permission);
    }

    public AuthorizedGroups groups() {
        return new AuthorizedGroups(windlass().groups(), permission);
    }

    public AuthorizedJobs jobs() {
        return new AuthorizedJobs(windlass(), permission);
    }

    public AuthorizedFlows flows() {
        return new AuthorizedFlows(windlass(), permission);
    }

    public AuthorizedWorkflows workflows() {
        return new AuthorizedWorkflows(windlass(), permission);
    }

    public AuthorizedSchedules schedules() {
        return new AuthorizedSchedules(windlass().schedules(), permission);
    }

    public AuthorizedSubscriptions subscriptions() {
        return new AuthorizedSubscriptions(windlass().subscriptions(), permission);
    }

    public AuthorizedMonitoring monitoring() {
        return new AuthorizedMonitoring(windlass, permission);
    }

    /** Adds an audit entry with the principal as its actor. */
    public void recordAudit(String action, String target, String detail) {
        windlass().audit().record(action, target, detail);
    }

    /** The unrestricted client, with the principal as its audit actor. */
    Windlass windlass() {
        return windlass.as(principal.formatActor(channel));
    }
}
