package dev.windlass.cli.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.cli.output.Terminal;
import dev.windlass.error.ConflictException;
import dev.windlass.error.InvalidInputException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import picocli.CommandLine.Option;

/** Asks before a change that is hard to undo. */
final class Confirmation {
    @Option(
            names = {"-y", "--yes"},
            order = 600,
            description = "Goes ahead without asking.")
    boolean yes;

    private final Terminal terminal;

    Confirmation(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Returns whether there is a question to ask. A script that has not said yes is refused. */
    boolean needed() {
        if (!yes && !terminal.interactive()) {
            throw new InvalidInputException(
                    "", "this asks before it changes anything, and there is no terminal to ask on; add --yes");
        }
        return !yes;
    }

    /** Returns only if the answer is yes. */
    void ask(String question) {
        terminal.prompt(question + " [y/N] ");
        try {
            String answer = new BufferedReader(new InputStreamReader(terminal.in(), UTF_8)).readLine();
            if (answer == null || !answer.strip().matches("(?i)y|yes")) {
                throw new ConflictException("not confirmed, so nothing was changed");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
