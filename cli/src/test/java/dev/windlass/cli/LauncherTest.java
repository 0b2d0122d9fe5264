package dev.windlass.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs {@code bin/windlass} in a checkout of its own, where scripts that say how they were called stand for the tools. */
class LauncherTest {
    @TempDir
    Path temporary;

    private Path checkout;
    private Path source;

    @BeforeEach
    void makeACheckout() throws IOException {
        checkout = Files.createDirectories(temporary.resolve("my checkout/bin")).getParent();
        Files.copy(Path.of("../bin/windlass"), checkout.resolve("bin/windlass"), StandardCopyOption.COPY_ATTRIBUTES);
        Files.createSymbolicLink(temporary.resolve("link"), Path.of("my checkout/bin/windlass"));
        source = Files.createFile(
                Files.createDirectories(checkout.resolve("common/src/main")).resolve("Job.java"));
        tool("mvn", "echo built | tee -a builds; mkdir -p cli/target; echo jar >cli/target/windlass.jar");
        tool("java", "printf '%s\\n' $$ \"$@\"");
    }

    @Test
    void itBuildsOnceForTwoCallersAndAgainWhenASourceChanges() throws Exception {
        Process other = start("worker");
        assertThat(output(start("worker"))).doesNotContain("built").endsWith("worker");
        assertThat(output(other)).endsWith("worker");
        assertThat(checkout.resolve("builds")).hasContent("built");

        Files.setLastModifiedTime(source, FileTime.from(Instant.now().plus(ofHours(1))));
        output(start("worker"));
        assertThat(checkout.resolve("builds")).hasContent("built\nbuilt");
    }

    @Test
    void javaTakesItsPlaceAndIsTunedOnlyForShortCommands() throws Exception {
        Process worker = start("--namespace", "shop", "worker");
        assertThat(output(worker)).startsWith(Long.toString(worker.pid()), "-Xmx64m", "-Da=*", "-jar");
        assertThat(output(start("--namespace", "worker", "enqueue", "api", "{\"a\": \"b c\"}")))
                .contains("-XX:TieredStopAtLevel=1", "-Xmx64m")
                .endsWith("enqueue", "api", "{\"a\": \"b c\"}");
    }

    @ParameterizedTest
    @CsvSource({"integrations/jdbc,2", "integrations/new-module,2", "api,2", "bench,1", "examples,1"})
    void rebuildsOnlyAfterAnEditThatCanChangeTheJar(String module, int expectedBuildCount) throws Exception {
        output(start("worker"));

        Path directory = Files.createDirectories(checkout.resolve(module + "/src/main"));
        Files.setLastModifiedTime(directory, FileTime.from(Instant.now().plus(ofHours(1))));
        output(start("worker"));

        assertThat(Files.readAllLines(checkout.resolve("builds"))).hasSize(expectedBuildCount);
    }

    @Test
    void createsTheAotCacheOnceForShortCommands() throws Exception {
        tool("java", """
                for option; do
                    case $option in -XX:AOTCacheOutput=*) echo cache >"${option#*=}"; echo trained >>trainings ;; esac
                done
                printf '%s\\n' "$@"
                """);

        output(start("audit"));

        assertThat(output(start("audit"))).anyMatch(option -> option.startsWith("-XX:AOTCache="));
        assertThat(temporary.resolve("trainings")).hasContent("trained");
    }

    @Test
    void rejectsAnOlderJdk() throws Exception {
        tool("java", "echo 'openjdk version \"21.0.4\" 2024-07-16' >&2");

        Process launcher = start("worker");

        assertThat(launcher.getErrorStream()).asString(UTF_8).contains("is Java 21", "25 or later");
        assertThat(launcher.waitFor()).isEqualTo(1);
    }

    private void tool(String name, String script) throws IOException {
        Path file = Files.createDirectories(temporary.resolve("tools/bin")).resolve(name);
        assertThat(Files.writeString(file, "#!/bin/sh\n" + script + "\n")
                        .toFile()
                        .setExecutable(true))
                .isTrue();
    }

    private Process start(String... args) throws IOException {
        var launcher = new ProcessBuilder(
                        Stream.concat(Stream.of("./link"), Stream.of(args)).toList())
                .directory(temporary.toFile());
        launcher.environment().put("JAVA_HOME", temporary.resolve("tools").toString());
        launcher.environment().put("JAVA_OPTS", "-Xmx64m -Da=*");
        launcher.environment().merge("PATH", temporary.resolve("tools/bin") + ":", (path, tools) -> tools + path);
        return launcher.start();
    }

    private static List<String> output(Process process) throws Exception {
        List<String> lines = process.inputReader(UTF_8).lines().toList();
        assertThat(process.waitFor())
                .as(new String(process.getErrorStream().readAllBytes(), UTF_8))
                .isZero();
        return lines;
    }
}
