package dev.windlass.cli.admin;

import dev.windlass.audit.Change;
import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Format;
import dev.windlass.cli.output.Paging;
import dev.windlass.cli.output.Table;
import dev.windlass.cli.output.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code windlass audit}. */
@Command(name = "audit", description = "Lists who changed what, newest first.", footer = "  windlass audit --limit 200")
public final class AuditCommand implements Runnable {
    @Mixin
    Paging paging;

    @Mixin
    Format format;

    private final Connection connection;

    AuditCommand(Connection connection) {
        this.connection = connection;
    }

    @Override
    public void run() {
        Table<Change> table = new Table<Change>()
                .text("AT", Change::at)
                .text("WHO", Change::actor)
                .text("ACTION", Change::action)
                .text("TARGET", change -> Text.brief(change.target(), 60))
                .text("DETAIL", change -> Text.brief(change.detail(), 80));
        paging.print(connection.client().audit()::list, format, table, "Nothing has been changed yet.");
    }
}
