package dev.windlass.api.auth;

import dev.windlass.audit.Change;
import dev.windlass.job.Page;
import org.jspecify.annotations.Nullable;

/** The audit log. Its entries cover every queue, so a restricted permission cannot read it. */
public final class AuthorizedAudit {
    private final AuthorizedClient client;

    private AuthorizedAudit(AuthorizedClient client) {
        this.client = client;
    }

    public static AuthorizedAudit of(AuthorizedClient client) {
        return new AuthorizedAudit(client);
    }

    public Page<Change> list(int limit, @Nullable String cursor) {
        client.permission().checkAllQueues();
        return client.windlass().audit().list(limit, cursor);
    }
}
