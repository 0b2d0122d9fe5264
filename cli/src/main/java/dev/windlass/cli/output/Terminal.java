package dev.windlass.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.text.Strings;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A command's streams and environment. Results go to standard output and everything else to standard error, both in
 * UTF-8 whatever the locale.
 */
public final class Terminal {
    private static final Pattern LONE_RETURN = Pattern.compile("\r(?!\n)");
    private static final Pattern BETWEEN_BLANKS = Pattern.compile("[^\t\r\n]+");

    private final InputStream in;
    private final OutputStream out;
    private final PrintStream err;
    private final Map<String, String> environment;
    private final BooleanSupplier interactive;
    private volatile boolean hasReader = true;

    /** The last argument says whether a person is there to answer a question. */
    public Terminal(
            InputStream in,
            OutputStream out,
            OutputStream err,
            Map<String, String> environment,
            BooleanSupplier interactive) {
        this.in = in;
        this.out = new BufferedOutputStream(out, 1 << 16);
        this.err = new PrintStream(err, true, UTF_8);
        this.environment = environment;
        this.interactive = interactive;
    }

    @SuppressWarnings("SystemConsoleNull") // JDK 22 to 24 always have one; a question there meets the end of the input.
    public static Terminal system() {
        return new Terminal(
                System.in,
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                System.getenv(),
                () -> System.console() != null);
    }

    public InputStream in() {
        return in;
    }

    public boolean interactive() {
        return interactive.getAsBoolean();
    }

    public Map<String, String> environment() {
        return environment;
    }

    /** An environment variable. An empty one counts as unset. */
    public Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    /** An environment variable that holds a whole number. */
    public Optional<Integer> number(String name) {
        return variable(name).map(value -> {
            try {
                return Integer.valueOf(value);
            } catch (NumberFormatException e) {
                throw new InvalidInputException(name, "expected a whole number, got " + Strings.quote(value));
            }
        });
    }

    /** Prints one line, with whatever a terminal would act on written as an escape. It waits for {@link #flush}. */
    public void line(String text) {
        print(Strings.printable(text) + "\n");
    }

    /**
     * Prints JSON, with whatever a terminal would act on written as a JSON escape, which means the same. Only the blanks
     * between a payload's tokens can be raw control characters, and of those only a lone return could hide text.
     */
    public void json(String json) {
        print(BETWEEN_BLANKS
                .matcher(LONE_RETURN.matcher(json).replaceAll(" "))
                .replaceAll(run -> Matcher.quoteReplacement(Strings.printable(run.group()))));
    }

    /** Prints text as it is, so it must hold nothing that users wrote. It waits for {@link #flush}. */
    public void print(String text) {
        try {
            if (hasReader) {
                out.write(text.getBytes(UTF_8));
            }
        } catch (IOException e) {
            failed(e);
        }
    }

    public void flush() {
        try {
            if (hasReader) {
                out.flush();
            }
        } catch (IOException e) {
            failed(e);
        }
    }

    /**
     * False once the reader of standard output has had enough, as {@code head} does. Output is then dropped, so a change
     * still runs to its end, and a command that only reads may stop.
     */
    public boolean hasReader() {
        return hasReader;
    }

    private void failed(IOException error) {
        hasReader = false;
        if (!"Broken pipe".equals(error.getMessage())) {
            throw new UncheckedIOException("cannot write the output: " + error.getMessage(), error);
        }
    }

    /** Prints one line to standard error at once, after any output so far, and made safe as {@link #line} does. */
    public void note(String text) {
        flush();
        err.print(Strings.printable(text) + "\n");
    }

    /** As {@link #note}, but leaves room for an answer on the same line. */
    public void prompt(String question) {
        flush();
        err.print(Strings.printable(question));
        err.flush();
    }
}
