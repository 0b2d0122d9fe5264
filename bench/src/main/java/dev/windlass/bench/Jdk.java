package dev.windlass.bench;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The JDK that runs the benchmark, for child processes. */
public final class Jdk {
    public static final Path HOME = Path.of(System.getProperty("java.home"));

    private Jdk() {}

    /** {@code BENCH_JAVA_OPTS} adds options, such as a profiler's. */
    public static List<String> createJavaCommand(List<String> arguments) {
        Stream<String> options = Stream.of(
                        requireNonNullElse(System.getenv("BENCH_JAVA_OPTS"), "").split(" "))
                .filter(option -> !option.isEmpty());
        return Stream.of(
                        Stream.of(HOME.resolve("bin/java").toString(), "--enable-native-access=ALL-UNNAMED"),
                        options,
                        arguments.stream())
                .flatMap(part -> part)
                .toList();
    }

    /** Runs {@code mainClass} with this JVM's class path. */
    static List<String> createMainCommand(List<String> jvmOptions, Class<?> mainClass, String argument) {
        Stream<String> main = Stream.of("-cp", System.getProperty("java.class.path"), mainClass.getName(), argument);
        return createJavaCommand(Stream.concat(jvmOptions.stream(), main).toList());
    }
}
