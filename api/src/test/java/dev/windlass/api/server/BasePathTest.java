package dev.windlass.api.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BasePathTest {
    @Test
    void normalizesSlashesAndWhitespace() {
        assertThat(Stream.of("jobs", "/jobs", " /jobs/\r\n").map(BasePath::parse))
                .containsOnly(new BasePath("/jobs"));
        assertThat(Stream.of("", "/").map(BasePath::parse)).containsOnly(new BasePath(""));
    }

    @Test
    void rejectsAnythingButAPlainPath() {
        for (String text : List.of("//host", "https://host/jobs", "/a/../b", "/a b", "/a;b", "/a?b")) {
            assertThatThrownBy(() -> BasePath.parse(text)).hasMessageStartingWith("--base-path: expected");
        }
    }

    @Test
    void stripsOnlyWholeSegments() {
        BasePath basePath = BasePath.parse("/jobs");
        assertThat(Stream.of("/jobs", "/jobs/", "/jobs/jobs", "/health/liveness")
                        .map(basePath::strip))
                .containsExactly("/", "/", "/jobs", "/health/liveness");
        assertThatThrownBy(() -> basePath.strip("/jobsv1")).hasMessageContaining("base path is /jobs");
    }
}
