package dev.windlass.cli;

import dev.windlass.cli.admin.AlertsCommand;
import dev.windlass.cli.admin.ApplyCommand;
import dev.windlass.cli.admin.AuditCommand;
import dev.windlass.cli.admin.BulkCommand;
import dev.windlass.cli.admin.CronCommand;
import dev.windlass.cli.admin.DlqCommand;
import dev.windlass.cli.admin.DoctorCommand;
import dev.windlass.cli.admin.EnqueueCommand;
import dev.windlass.cli.admin.FlowsCommand;
import dev.windlass.cli.admin.GroupsCommand;
import dev.windlass.cli.admin.JobsCommand;
import dev.windlass.cli.admin.PublishCommand;
import dev.windlass.cli.admin.QueuesCommand;
import dev.windlass.cli.admin.SchedulesCommand;
import dev.windlass.cli.admin.SubscriptionsCommand;
import dev.windlass.cli.admin.WorkersCommand;
import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Terminal;
import dev.windlass.cli.serve.ApiCommand;
import dev.windlass.cli.serve.DevCommand;
import dev.windlass.cli.serve.SchedulerCommand;
import dev.windlass.cli.serve.WorkerCommand;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/**
 * {@code windlass} itself, and the parser of all its commands. A command is a picocli class listed here, whose one
 * constructor may ask for the {@link Terminal} and the {@link Connection}. It inherits {@code --help} and the
 * connection's options, has its examples as its footer, and fails by throwing. A noun has its verbs as methods, and
 * {@code addMethodSubcommands = false} so that only the one asked for is built.
 */
@Command(
        name = "windlass",
        description = "A distributed job system over Redis.",
        footer = {
            "  windlass enqueue hello '{\"name\": \"Ada\"}'",
            "  windlass dlq summary",
            "  windlass dlq replay --help",
            "",
            "Exit codes: 0 done, 1 failed or found a problem, 2 wrong usage or input."
        })
final class RootCommand {
    /** The commands that run until they are stopped. Only these log. */
    private static final List<Class<?>> SERVERS =
            List.of(DevCommand.class, ApiCommand.class, WorkerCommand.class, SchedulerCommand.class);

    /** The commands that do one thing and end. */
    private static final List<Class<?>> TOOLS = List.of(
            ApplyCommand.class,
            EnqueueCommand.class,
            PublishCommand.class,
            JobsCommand.class,
            FlowsCommand.class,
            DlqCommand.class,
            BulkCommand.class,
            QueuesCommand.class,
            GroupsCommand.class,
            WorkersCommand.class,
            SchedulesCommand.class,
            CronCommand.class,
            SubscriptionsCommand.class,
            AuditCommand.class,
            DoctorCommand.class,
            AlertsCommand.class,
            Completion.class);

    @Mixin
    final Connection connection;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            order = 1000,
            description = "Shows this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            order = 1001,
            versionHelp = true,
            description = "Shows the version.")
    boolean version;

    private final Terminal terminal;

    RootCommand(Terminal terminal, Connection connection) {
        this.terminal = terminal;
        this.connection = connection;
    }

    static boolean namesServer(String[] args) {
        return named(SERVERS, word(args, 0)).isPresent();
    }

    /** The parser for these arguments. Building a command takes time, so it has only the one that they name, if any. */
    CommandLine parser(String... args) {
        CommandLine root = new CommandLine(this, this::create);
        root.getCommandSpec()
                .version("windlass " + RootCommand.class.getPackage().getImplementationVersion());
        List<Class<?>> all = Stream.concat(SERVERS.stream(), TOOLS.stream()).toList();
        for (Class<?> type :
                named(all, word(args, 0)).<List<Class<?>>>map(List::of).orElse(all)) {
            root.addSubcommand(withVerbs(type, word(args, 1)));
        }
        layOutHelp(root);
        return root.setExpandAtFiles(false)
                .setAllowSubcommandsAsOptionParameters(true)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(28)
                .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF));
    }

    private static void layOutHelp(CommandLine command) {
        command.getCommandSpec()
                .usageMessage()
                .abbreviateSynopsis(true)
                .sortOptions(false)
                .synopsisSubcommandLabel("COMMAND")
                .parameterListHeading("%n")
                .optionListHeading("%nOptions:%n")
                .commandListHeading("%nCommands:%n")
                .footerHeading("%nExamples:%n");
        command.getSubcommands().values().forEach(RootCommand::layOutHelp);
    }

    private CommandLine withVerbs(Class<?> type, String verb) {
        CommandLine noun = new CommandLine(type, this::create);
        if (!type.getAnnotation(Command.class).addMethodSubcommands()) {
            List<Method> verbs = CommandLine.getCommandMethods(type, null);
            List<Method> asked = verbs.stream()
                    .filter(method -> method.getAnnotation(Command.class).name().equals(verb))
                    .toList();
            (asked.isEmpty() ? verbs : asked)
                    .forEach(method -> noun.addSubcommand(new CommandLine(method, this::create)));
        }
        return noun;
    }

    private <K> K create(Class<K> type) throws Exception {
        Map<Class<?>, Object> given = Map.of(Terminal.class, terminal, Connection.class, connection);
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            List<Class<?>> wanted = List.of(constructor.getParameterTypes());
            if (!wanted.isEmpty() && given.keySet().containsAll(wanted)) {
                constructor.setAccessible(true);
                return type.cast(
                        constructor.newInstance(wanted.stream().map(given::get).toArray()));
            }
        }
        return CommandLine.defaultFactory().create(type);
    }

    private static Optional<Class<?>> named(List<Class<?>> commands, String name) {
        return commands.stream()
                .filter(type -> type.getAnnotation(Command.class).name().equals(name))
                .findFirst();
    }

    /** The argument at a position, not counting the connection's options, which may come anywhere. */
    private static String word(String[] args, int position) {
        int words = 0;
        for (int i = 0; i < args.length; i++) {
            if (Connection.OPTIONS.contains(args[i])) {
                i++;
            } else if (!Connection.OPTIONS.contains(args[i].split("=", 2)[0]) && words++ == position) {
                return args[i];
            }
        }
        return "";
    }
}
