package dev.windlass.cli.fuzz;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** What {@code bench/fuzz} gives to Jazzer, which finds these methods by name. */
public final class Fuzzer {
    private static Target<?> target;

    private Fuzzer() {}

    /** Takes a parser's directory of seeds. Running them has the classes instrumented before any input is timed. */
    public static void fuzzerInitialize(String[] arguments) throws IOException {
        Path seeds = Path.of(arguments[0]);
        target = Target.ALL.stream()
                .filter(one -> seeds.endsWith(one.name()))
                .findFirst()
                .orElseThrow();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(seeds, "seed-*")) {
            for (Path file : files) {
                target.run(Files.readAllBytes(file));
            }
        }
    }

    public static void fuzzerTestOneInput(byte[] input) {
        target.run(input);
    }
}
