package dev.windlass.localredis;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Finds the programs to run. */
record Programs(Map<String, String> environment) {
    static final String SERVER_VARIABLE = "WINDLASS_REDIS_SERVER";

    /** The Redis to run. The bundled one is unpacked into {@code directory} if it is needed. */
    Path server(Path directory) throws IOException {
        String chosen = environment.getOrDefault(SERVER_VARIABLE, "");
        if (!chosen.isBlank()) {
            return Optional.of(Path.of(chosen).toAbsolutePath())
                    .filter(Programs::runnable)
                    .or(() -> onPath(chosen))
                    .orElseThrow(() -> new IllegalStateException(
                            SERVER_VARIABLE + ": expected the path of a redis-server program, got " + chosen));
        }
        Optional<Path> installed = onPath("redis-server").or(() -> onPath("valkey-server"));
        return installed.isPresent() ? installed.get() : unpackBundled(directory);
    }

    /** A prefix that runs a command outside our process group, where the terminal's Ctrl-C does not reach it. */
    List<String> ownProcessGroup() {
        return onPath("setsid")
                .map(setsid -> List.of(setsid.toString()))
                // macOS has no setsid program, but it has Perl.
                .or(() -> onPath("perl").map(perl -> List.of(perl.toString(), "-e", "setpgrp; exec @ARGV")))
                .orElse(List.of());
    }

    private Optional<Path> onPath(String name) {
        return Arrays.stream(environment.getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .filter(directory -> !directory.isEmpty())
                .map(directory -> Path.of(directory).resolve(name).toAbsolutePath())
                .filter(Programs::runnable)
                .findFirst();
    }

    private static boolean runnable(Path file) {
        return Files.isRegularFile(file) && Files.isExecutable(file);
    }

    private static Path unpackBundled(Path directory) throws IOException {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).replace("mac os x", "darwin");
        String processor =
                System.getProperty("os.arch").replace("x86_64", "amd64").replace("aarch64", "arm64");
        String name = "redis-server-7.0.15-" + system + "-" + processor;
        try (var bundled = Programs.class.getResourceAsStream("/" + name)) {
            if (bundled == null) {
                throw new IllegalStateException("no Redis is bundled for " + system + " on " + processor
                        + ": put redis-server or valkey-server on PATH, or set " + SERVER_VARIABLE);
            }
            Path program = directory.resolve(name);
            Files.copy(bundled, program, StandardCopyOption.REPLACE_EXISTING);
            return Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
        }
    }
}
