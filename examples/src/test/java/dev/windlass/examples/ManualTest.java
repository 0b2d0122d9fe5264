package dev.windlass.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles the Java blocks of the README and the manual. A page becomes one class. An unindented line of a block that
 * begins a type, an annotation or a {@code void} method goes into that class, and the statements into a method for each
 * block. {@code windlass}, {@code attempt} and the usual imports are given. A page declares whatever else its blocks need,
 * imports included, in a comment that readers do not see: {@code <!-- java Mailer mailer; -->}.
 */
class ManualTest {
    private static final Pattern BLOCK =
            Pattern.compile("(?ms)^ *```java *$(?<shown>.*?)^ *```|<!-- java\\s(?<hidden>.*?)-->");
    private static final Pattern MEMBER =
            Pattern.compile("@.*|(public|private|static|final|sealed|record|interface|class|enum|void) .*");
    private static final String IMPORTS = """
            import static java.time.Duration.*;
            import static org.assertj.core.api.Assertions.*;
            import dev.windlass.*; import dev.windlass.cron.*; import dev.windlass.dlq.*; import dev.windlass.error.*;
            import dev.windlass.event.*; import dev.windlass.health.*; import dev.windlass.job.*;
            import dev.windlass.json.*; import dev.windlass.queue.*; import dev.windlass.retry.*;
            import dev.windlass.schedule.*; import dev.windlass.scheduler.*;
            import dev.windlass.worker.*; import dev.windlass.worker.handler.*;
            import java.time.*; import java.util.*; import java.util.concurrent.*;
            """;

    @TempDir
    Path classes;

    @Test
    void everyJavaBlockCompiles() throws IOException {
        List<Source> sources = readPages(Path.of("../docs"));
        sources.add(new Source("README.md", Files.readString(Path.of("../README.md"))));

        assertThat(errorsIn(sources)).isEmpty();
    }

    @Test
    void everyJavaBlockOfTheReleasedManualCompiles() throws IOException {
        assertThat(errorsIn(readPages(Path.of("src/test/resources/released-manual"))))
                .isEmpty();
    }

    private static List<Source> readPages(Path directory) throws IOException {
        List<Source> sources = new ArrayList<>();
        try (var pages = Files.newDirectoryStream(directory, "*.md")) {
            for (Path page : pages) {
                sources.add(new Source(page.getFileName().toString(), Files.readString(page)));
            }
        }
        assertThat(sources).as("pages in %s", directory).isNotEmpty();
        return sources;
    }

    @Test
    void aBlockThatDoesNotCompileIsNamedWithItsPage() {
        Source page = new Source("bad.md", "```java\nrecord Fine() {}\nwindlass.enqueue(new Fine());\n```\n");

        assertThat(errorsIn(List.of(page))).singleElement().asString().startsWith("bad.md: windlass.enqueue(");
    }

    private List<String> errorsIn(List<Source> sources) {
        var diagnostics = new DiagnosticCollector<JavaFileObject>();
        var options = List.of("-proc:none", "-d", classes.toString(), "-cp", System.getProperty("java.class.path"));
        ToolProvider.getSystemJavaCompiler()
                .getTask(new StringWriter(), null, diagnostics, options, null, sources)
                .call();
        return diagnostics.getDiagnostics().stream()
                .filter(found -> found.getKind() == Diagnostic.Kind.ERROR)
                .map(error ->
                        ((Source) error.getSource()).line(error.getLineNumber()) + "\n" + error.getMessage(Locale.ROOT))
                .toList();
    }

    private static String asClass(String name, String markdown) {
        var imports = new StringBuilder(IMPORTS);
        var members = new StringBuilder("Windlass windlass; Attempt attempt;\n");
        for (Matcher block = BLOCK.matcher(markdown); block.find(); ) {
            boolean hidden = block.group("hidden") != null;
            var statements = new StringBuilder();
            StringBuilder into = hidden ? members : statements;
            for (String line : block.group(hidden ? "hidden" : "shown")
                    .stripTrailing()
                    .stripIndent()
                    .lines()
                    .toList()) {
                if (line.strip().startsWith("import ")) {
                    imports.append(line).append('\n');
                    continue;
                }
                if (!hidden && line.matches("[\\w@].*")) {
                    into = MEMBER.matcher(line).matches() ? members : statements;
                }
                into.append(line).append('\n');
            }
            members.append("void block" + block.start() + "() throws Exception {\n" + statements + "}\n");
        }
        return imports + "class Page_" + name.replaceAll("\\W", "_") + " {\n" + members + "}\n";
    }

    private static final class Source extends SimpleJavaFileObject {
        private final String page;
        private final String code;

        Source(String page, String markdown) {
            super(URI.create("page:///" + page + ".java"), Kind.SOURCE);
            this.page = page;
            this.code = asClass(page, markdown);
        }

        String line(long number) {
            return page + ": "
                    + code.lines().skip(number - 1).findFirst().orElse("").strip();
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return code;
        }
    }
}
