package dev.windlass.cli.output;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.StorageException;
import dev.windlass.error.WindlassException;
import dev.windlass.internal.text.Strings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The exit codes, and how whatever a command throws becomes one of them and a message. */
public final class Exit {
    public static final int DONE = 0;
    public static final int FAILED = 1;
    private static final int WRONG_INPUT = 2;

    /** What comes before a URL's host, unless that is a later URL's, or all that is left of a URL that was cut short. */
    private static final Pattern CREDENTIALS = Pattern.compile("://((?![^@]*\\s[\\w-]+://).*(?=@)|\\S*(?=…))");

    private Exit() {}

    public static int report(Throwable thrown, Terminal terminal) {
        Throwable error = thrown instanceof CommandLine.ExecutionException && thrown.getCause() != null
                ? thrown.getCause()
                : thrown;
        try {
            terminal.flush();
        } catch (UncheckedIOException e) {
            say(terminal, "windlass: " + e.getMessage());
        }
        if (error instanceof ParameterException usage && "Missing required subcommand".equals(usage.getMessage())) {
            usage.getCommandLine().getUsageMessage().lines().forEach(terminal::note);
            return WRONG_INPUT;
        }
        if (error instanceof ParameterException usage) {
            say(terminal, "windlass: " + explain(usage));
            say(terminal, "See \"" + usage.getCommandLine().getCommandSpec().qualifiedName() + " --help\".");
            return WRONG_INPUT;
        }
        if (error instanceof WindlassException
                || error instanceof UncheckedIOException
                || error instanceof IOException) {
            say(terminal, "windlass: " + describe(error, thrown));
            return error instanceof InvalidInputException ? WRONG_INPUT : FAILED;
        }
        StringWriter trace = new StringWriter();
        error.printStackTrace(new PrintWriter(trace));
        ("windlass: " + trace).lines().forEach(line -> say(terminal, line.replace("\t", "    ")));
        return FAILED;
    }

    private static String explain(ParameterException error) {
        CommandSpec command = error.getCommandLine().getCommandSpec();
        if (error instanceof UnmatchedArgumentException unmatched) {
            String first = unmatched.getUnmatched().get(0);
            if (unmatched.isUnknownOption()) {
                String name = first.split("=", 2)[0];
                return "unknown option \"" + name + "\""
                        + Strings.nearest(name, command.optionsMap().keySet())
                                .map(nearest -> "; did you mean \"" + nearest + "\"?")
                                .orElse("");
            }
            return command.subcommands().isEmpty()
                    ? "unexpected argument \"" + first + "\"; put quotes around a value that has spaces"
                    : "unknown command \"" + first + "\"; "
                            + Strings.hint(first, command.subcommands().keySet());
        }
        return String.valueOf(error.getMessage());
    }

    /** Names a field by the option that gave it, if one did. */
    private static String describe(Throwable error, Throwable thrown) {
        String message = String.valueOf(error.getMessage());
        if (error instanceof InvalidInputException invalid && thrown instanceof CommandLine.ExecutionException run) {
            String field = invalid.field().split("[.\\[]", 2)[0];
            String option = "--" + field.replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
            if (!field.isEmpty() && run.getCommandLine().getParseResult().hasMatchedOption(option)) {
                return option + message.substring(field.length());
            }
        }
        if (error instanceof StorageException trouble && trouble.jobIds().size() == 1) {
            return message + ". If the job was stored, its id is "
                    + trouble.jobIds().get(0);
        }
        return message;
    }

    /** A message may repeat an argument, and a misplaced URL may hold a password. */
    private static void say(Terminal terminal, String message) {
        terminal.note(CREDENTIALS.matcher(message).replaceAll("://***"));
    }
}
