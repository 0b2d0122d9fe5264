package dev.windlass.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.micronaut.core.io.IOUtils;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code integrations/consumers/check} starts the server from a real executable jar. */
class NestedJarClassLoaderTest {
    private static byte[] createZip(String entryName, byte[] content) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes)) {
            zip.putNextEntry(new ZipEntry(entryName));
            zip.write(content);
        }
        return bytes.toByteArray();
    }

    @Test
    void convertsANestedUrlToOneThatMicronautCanList(@TempDir Path directory) throws IOException {
        byte[] library = createZip("META-INF/micronaut/Bean", new byte[0]);
        Path jar = Files.write(directory.resolve("my shop.jar"), createZip("BOOT-INF/lib/api.jar", library));
        String nestedUrl = "jar:nested:" + jar.toUri().getRawPath() + "/!BOOT-INF/lib/api.jar!/META-INF/micronaut/";
        List<String> names = new ArrayList<>();

        IOUtils.eachFile(
                URI.create(NestedJarClassLoader.toFileUrl(nestedUrl)),
                "META-INF/micronaut/",
                file -> names.add(file.getFileName().toString()));

        assertThat(names).containsExactly("Bean");
    }
}
