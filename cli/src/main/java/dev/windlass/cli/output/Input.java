package dev.windlass.cli.output;

import dev.windlass.error.InvalidInputException;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.InputStream;

/** A file that an argument names, where {@code -} is standard input. */
public final class Input {
    public static final String STANDARD = "-";

    private Input() {}

    public static InputStream open(String name, Terminal terminal) {
        try {
            return name.equals(STANDARD) ? terminal.in() : new FileInputStream(name);
        } catch (FileNotFoundException e) {
            throw new InvalidInputException("", "cannot read " + e.getMessage());
        }
    }
}
