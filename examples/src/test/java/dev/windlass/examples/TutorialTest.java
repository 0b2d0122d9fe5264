package dev.windlass.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/** The tutorial's Java blocks are whole files, named after the fence's language. They get no implicit imports. */
class TutorialTest {
    private static final Pattern JAVA_FILE = Pattern.compile("(?ms)^```java (?<name>\\S+)$(?<source>.*?)^```");

    @Test
    void passesItsOwnTestWhenCompiledAsShown(@TempDir Path directory) throws Exception {
        List<String> arguments = new ArrayList<>(
                List.of("-proc:none", "-d", directory.toString(), "-cp", System.getProperty("java.class.path")));
        for (Matcher file = JAVA_FILE.matcher(Files.readString(Path.of("../docs/tutorial.md"))); file.find(); ) {
            arguments.add(Files.writeString(directory.resolve(file.group("name")), file.group("source"))
                    .toString());
        }
        var errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, null, errors, arguments.toArray(String[]::new));
        assertThat(status).as("%s", errors).isZero();

        try (var loader = new URLClassLoader(
                new URL[] {directory.toUri().toURL()}, getClass().getClassLoader())) {
            Class<?> testClass = loader.loadClass("com.example.CheckoutHandlerTest");
            assertThat(AnnotationSupport.findAnnotatedMethods(testClass, Test.class, HierarchyTraversalMode.TOP_DOWN))
                    .isNotEmpty()
                    .allSatisfy(test -> ReflectionSupport.invokeMethod(test, ReflectionSupport.newInstance(testClass)));
        }
    }
}
