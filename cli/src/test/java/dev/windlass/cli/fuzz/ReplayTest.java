package dev.windlass.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Replays the fuzzer's seeds, which must be accepted, and its findings, which must no longer show a fault. */
class ReplayTest {
    @ParameterizedTest
    @FieldSource("dev.windlass.cli.fuzz.Target#ALL")
    void seedsAndFindingsShowNoFault(Target<?> target) throws IOException {
        List<Path> files;
        try (Stream<Path> listed = Files.list(Path.of("src/test/fuzz", target.name()))) {
            files = listed.toList();
        }
        assertThat(files).isNotEmpty();
        for (Path file : files) {
            byte[] input = Files.readAllBytes(file);
            boolean seed = file.getFileName().toString().startsWith("seed-");
            assertThatCode(() -> assertThat(target.run(input) || !seed)
                            .as("accepted")
                            .isTrue())
                    .as("%s", file)
                    .doesNotThrowAnyException();
        }
    }
}
