package dev.windlass.cli.admin;

import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Details;
import dev.windlass.cli.output.Format;
import dev.windlass.cli.output.Table;
import dev.windlass.cli.output.Terminal;
import dev.windlass.error.InvalidInputException;
import dev.windlass.queue.GroupInfo;
import dev.windlass.queue.GroupSetting;
import dev.windlass.queue.GroupSettings;
import dev.windlass.queue.Groups;
import dev.windlass.queue.OpenCircuit;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code windlass groups}. */
@Command(
        name = "groups",
        description = "Shows, limits and pauses single groups of a queue.",
        addMethodSubcommands = false,
        footer = {"  windlass groups list webhooks", "  windlass groups set webhooks acme --rate-limit 10/1s"})
public record GroupsCommand(Terminal terminal, Connection connection) {
    static final class GroupArguments {
        @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue.")
        String queue = "";

        @Parameters(index = "1", paramLabel = "GROUP", description = "The group.")
        String group = "";
    }

    /** A flag for each group setting. */
    @Command
    static final class GroupSettingFlags extends DescriptorFlags<GroupSetting> {
        GroupSettingFlags() {
            super(List.of(GroupSetting.values()));
        }
    }

    record NamedSettings(String name, GroupSettings settings) {}

    @Command(
            name = "list",
            description = "Lists the groups with the most waiting and running jobs.",
            footer = "  windlass groups list webhooks --limit 5")
    void listBusiest(
            @Parameters(paramLabel = "QUEUE", description = "The queue.") String queue,
            @Option(names = "--limit", paramLabel = "N", defaultValue = "20", description = "1 to 100. Default: 20.")
                    int limit,
            @Mixin Format format) {
        format.list(getGroups().listBusiest(queue, limit), createTable(), "No group has waiting or running jobs.");
    }

    @Command(
            name = "circuits",
            description = "Lists the 100 groups whose circuits have been open the longest.",
            footer = "  windlass groups circuits webhooks")
    void listOpenCircuits(
            @Parameters(paramLabel = "QUEUE", description = "The queue.") String queue, @Mixin Format format) {
        format.list(
                getGroups().listOpenCircuits(queue, Groups.MAX_LIMIT), createTable(), "No group has an open circuit.");
    }

    @Command(
            name = "settings",
            description = "Lists the groups that are paused or have limits of their own.",
            footer = "  windlass groups settings webhooks")
    void listSettings(
            @Parameters(paramLabel = "QUEUE", description = "The queue.") String queue, @Mixin Format format) {
        Table<NamedSettings> table = new Table<NamedSettings>()
                .text("GROUP", NamedSettings::name)
                .text("PAUSED", group -> group.settings().paused() ? "yes" : "no")
                .number("MAX RUNNING", group -> group.settings().maxRunning().orElse(null))
                .text("RATE LIMIT", group -> group.settings().rateLimit().orElse(null));
        List<NamedSettings> groups = getGroups().listSettings(queue).entrySet().stream()
                .map(group -> new NamedSettings(group.getKey(), group.getValue()))
                .toList();
        format.list(groups, table, "No group has settings of its own.");
    }

    @Command(
            name = "show",
            description = "Shows a group's counts, settings and circuit.",
            footer = "  windlass groups show webhooks acme")
    void show(@Mixin GroupArguments target, @Mixin Format format) {
        printGroup(getGroups().get(target.queue, target.group), format);
    }

    @Command(
            name = "set",
            description = {
                "Changes a group's own limits, at once and for all workers.",
                "The value \"default\" removes one, so that the queue's limit for each group applies."
            },
            footer = {
                "  windlass groups set webhooks acme --max-running 2 --rate-limit 10/1s",
                "  windlass groups set webhooks acme --rate-limit default"
            })
    void set(@Mixin GroupArguments target, @Mixin GroupSettingFlags flags, @Mixin Format format) {
        GroupSettings settings = flags.applyGivenFlags(GroupSettings.NONE, GroupSettings::withText);
        if (settings.equals(GroupSettings.NONE)) {
            throw new InvalidInputException("", "name a setting to change, such as --max-running 5");
        }
        boolean queueExists = connection.client().queues().names().contains(target.queue);
        printGroup(getGroups().update(target.queue, target.group, settings), format);
        if (!queueExists) {
            terminal.note("There was no queue \"" + target.queue + "\", so this created one.");
        }
    }

    @Command(
            name = "pause",
            description = "Stops a group's new attempts from starting. Other groups continue.",
            footer = "  windlass groups pause webhooks acme")
    void pause(@Mixin GroupArguments target, @Mixin Format format) {
        printGroup(getGroups().pause(target.queue, target.group), format);
    }

    @Command(
            name = "resume",
            description = "Ends a group's pause, and closes its circuit.",
            footer = "  windlass groups resume webhooks acme")
    void resume(@Mixin GroupArguments target, @Mixin Format format) {
        printGroup(getGroups().resume(target.queue, target.group), format);
    }

    /** The state of a queue or a group. */
    static String formatState(boolean paused, @Nullable OpenCircuit circuit, @Nullable Instant throttledUntil) {
        if (paused) {
            return "paused";
        }
        return circuit != null ? "circuit-open" : throttledUntil != null ? "held" : "active";
    }

    private static String formatState(GroupInfo group) {
        return formatState(group.settings().paused(), group.circuit(), group.heldUntil());
    }

    private Groups getGroups() {
        return connection.client().groups();
    }

    private static Table<GroupInfo> createTable() {
        return new Table<GroupInfo>()
                .text("GROUP", GroupInfo::name)
                .text("STATE", GroupsCommand::formatState)
                .number("WAITING", GroupInfo::waiting)
                .number("RUNNING", GroupInfo::running)
                .number("MAX RUNNING", group -> group.settings().maxRunning().orElse(null))
                .text("RATE LIMIT", group -> group.settings().rateLimit().orElse(null));
    }

    private void printGroup(GroupInfo group, Format format) {
        OpenCircuit circuit = group.circuit();
        format.show(
                group,
                () -> new Details()
                        .add("Queue", group.queue())
                        .add("Group", group.name())
                        .add("State", formatState(group))
                        .add("Held until", group.heldUntil())
                        .add("Open since", circuit == null ? null : circuit.openedAt())
                        .add("Next probe", circuit == null ? null : circuit.nextProbeAt())
                        .add("Last failure", circuit == null ? null : circuit.lastFailedJob())
                        .add("Waiting", group.waiting())
                        .add("Running", group.running())
                        .add("Max running", group.settings().maxRunning().orElse(null))
                        .add("Rate limit", group.settings().rateLimit().orElse(null))
                        .print(terminal));
    }
}
