package dev.windlass.cli.admin;

import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Format;
import dev.windlass.cli.output.Table;
import dev.windlass.event.Subscription;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code windlass subscriptions}. */
@Command(
        name = "subscriptions",
        description = "Shows and sets which queues each type of event goes to.",
        addMethodSubcommands = false,
        footer = "  windlass subscriptions set user.created welcome-email crm-sync")
public record SubscriptionsCommand(Connection connection) {
    @Command(name = "list", description = "Lists every subscription.", footer = "  windlass subscriptions list")
    void list(@Mixin Format format) {
        Table<Subscription> table = new Table<Subscription>()
                .text("TYPE", Subscription::type)
                .text("OWNER", Subscription::owner)
                .text("QUEUES", subscription -> String.join(", ", subscription.queues()));
        format.list(connection.client().subscriptions().list(), table, "There are no subscriptions.");
    }

    @Command(
            name = "show",
            description = "Shows where a type of event goes.",
            footer = "  windlass subscriptions show user.created")
    void show(@Parameters(paramLabel = "TYPE", description = "The type of event.") String type, @Mixin Format format) {
        print(connection.client().subscriptions().get(type), format);
    }

    @Command(
            name = "set",
            description = "Sends a type of event to exactly these queues.",
            footer = "  windlass subscriptions set user.created welcome-email crm-sync")
    void set(
            @Parameters(index = "0", paramLabel = "TYPE", description = "The type of event.") String type,
            @Parameters(index = "1..*", arity = "1..*", split = ",", paramLabel = "QUEUE", description = "Its queues.")
                    List<String> queues,
            @Mixin Format format) {
        print(connection.client().subscriptions().set(type, queues), format);
    }

    @Command(
            name = "delete",
            description = "Sends a type of event nowhere, so that publishing it fails.",
            footer = "  windlass subscriptions delete user.created")
    void delete(
            @Parameters(paramLabel = "TYPE", description = "The type of event.") String type, @Mixin Format format) {
        connection.client().subscriptions().delete(type);
        format.done("Deleted the subscription to " + type + ".");
    }

    private static void print(Subscription subscription, Format format) {
        format.show(subscription, subscription.type() + " goes to " + String.join(", ", subscription.queues()) + ".");
    }
}
