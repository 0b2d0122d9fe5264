package dev.windlass.cli;

import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Exit;
import dev.windlass.cli.output.Terminal;
import dev.windlass.error.InvalidInputException;
import io.netty.util.internal.logging.InternalLoggerFactory;
import io.netty.util.internal.logging.Slf4JLoggerFactory;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;
import picocli.CommandLine;

/** The entry point. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        if (!RootCommand.namesServer(args)) {
            prepareForShortCommand();
        }
        System.exit(run(Terminal.system(), args));
    }

    /** Runs a command to its end, and returns its exit code. */
    public static int run(Terminal terminal, String... typed) {
        StringWriter help = new StringWriter();
        try (Connection connection = new Connection(terminal)) {
            String[] args = withHelpAsOption(checkDecoded(typed));
            CommandLine line =
                    new RootCommand(terminal, connection).parser(args).setOut(new PrintWriter(help));
            int code = line.getExecutionStrategy().execute(line.parseArgs(args));
            terminal.print(help.toString());
            terminal.flush();
            return code;
        } catch (RuntimeException e) {
            return Exit.report(e, terminal);
        }
    }

    /** Java decodes arguments by the locale, and what it could not decode would be stored as something else. */
    private static String[] checkDecoded(String[] args) {
        String encoding = System.getProperty("sun.jnu.encoding", "UTF-8");
        if (!encoding.equals("UTF-8") && String.join("", args).indexOf('\uFFFD') >= 0) {
            throw new InvalidInputException("", "an argument has letters that this locale lacks; set LC_ALL=C.UTF-8");
        }
        return args;
    }

    private static String[] withHelpAsOption(String[] args) {
        return args.length > 0 && args[0].equals("help")
                ? Stream.concat(Stream.of(args).skip(1), Stream.of("--help")).toArray(String[]::new)
                : args;
    }

    /** A short command reports its own errors, and setting up Logback, epoll, JFR and JDBC would outlast its work. */
    static void prepareForShortCommand() {
        System.setProperty("picocli.converters.excludes", "java.sql.*");
        System.setProperty("io.lettuce.core.epoll", "false");
        System.setProperty("io.lettuce.core.jfr", "false");
        System.setProperty("io.netty.jfr.enabled", "false");
        System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
        System.setProperty("slf4j.internal.verbosity", "WARN");
        // Left to choose, Netty takes a silent SLF4J as a reason to use java.util.logging.
        InternalLoggerFactory.setDefaultFactory(Slf4JLoggerFactory.INSTANCE);
    }
}
