package dev.windlass.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the README and the manual point to is there. */
class ManualLinksTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)#?([^)]*)\\)");
    private static final Pattern SOURCE_FILE = Pattern.compile("`([\\w/]+\\.(?:java|lua))`");

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        for (Path page : pages()) {
            for (MatchResult link :
                    LINK.matcher(Files.readString(page)).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                assertThat(target).as("%s in %s", link.group(), page).exists();
                if (!link.group(2).isEmpty()) {
                    assertThat(anchorsOf(target)).as("in %s", page).contains(link.group(2));
                }
            }
        }
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        assertThat(Files.readString(ROOT.resolve("README.md")))
                .contains(pages().stream()
                        .skip(1)
                        .map(page -> "(" + ROOT.relativize(page) + ")")
                        .toList());
    }

    @Test
    void theFilesOfTheArchitectureExist() throws IOException {
        List<Path> roots = Stream.of("common", "worker", "scheduler", "api")
                .map(module -> ROOT.resolve(module + "/src/main/java/dev/windlass"))
                .toList();
        Path lua = ROOT.resolve("common/src/main/resources/dev/windlass/lua");

        assertThat(SOURCE_FILE
                        .matcher(Files.readString(ROOT.resolve("docs/architecture.md")))
                        .results()
                        .map(file -> file.group(1)))
                .isNotEmpty()
                .allMatch(file -> Stream.concat(roots.stream(), Stream.of(lua))
                        .anyMatch(root -> Files.exists(root.resolve(file))));
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of(ROOT.resolve("README.md"), ROOT.resolve("examples/README.md")),
                            docs.filter(page -> page.toString().endsWith(".md")))
                    .toList();
        }
    }

    private static Stream<String> anchorsOf(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-'));
    }
}
