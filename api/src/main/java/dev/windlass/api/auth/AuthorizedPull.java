package dev.windlass.api.auth;

import dev.windlass.spi.pull.ClaimRequest;
import dev.windlass.spi.pull.PullStore;
import dev.windlass.spi.pull.PulledJob;
import dev.windlass.spi.pull.Report;
import dev.windlass.spi.pull.ReportResult;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Claims from the permitted queues, and reports to them. {@link PullStore} describes the methods. */
public final class AuthorizedPull {
    private final PullStore store;
    private final QueuePermission permission;

    AuthorizedPull(PullStore store, QueuePermission permission) {
        this.store = store;
        this.permission = permission;
    }

    public CompletableFuture<List<PulledJob>> claim(ClaimRequest request, CompletionStage<?> abandoned) {
        permission.checkQueue(request.queue());
        return store.claim(request, abandoned);
    }

    /** Applies no report if any is for a queue that is not permitted. */
    public CompletableFuture<List<ReportResult>> report(List<? extends Report> reports) {
        for (Report report : reports) {
            String queue = permission.isRestricted() ? PullStore.findQueue(report.token()) : null;
            if (queue != null) {
                permission.checkQueue(queue);
            }
        }
        return store.report(reports);
    }
}
