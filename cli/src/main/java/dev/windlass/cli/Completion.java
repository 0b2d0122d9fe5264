package dev.windlass.cli;

import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Terminal;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code windlass completion}. */
@Command(
        name = "completion",
        description = "Prints a script that completes commands and options in bash and zsh.",
        footer = "  windlass completion > ~/.windlass-completion && . ~/.windlass-completion")
final class Completion implements Runnable {
    /** One script serves both. */
    enum Shell {
        BASH,
        ZSH
    }

    @Parameters(arity = "0..1", paramLabel = "SHELL", description = "bash or zsh, which get the same script.")
    Shell shell;

    private final Terminal terminal;

    Completion(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        terminal.print(AutoComplete.bash("windlass", new RootCommand(terminal, new Connection(terminal)).parser()));
    }
}
