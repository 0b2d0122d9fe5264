package dev.windlass.cli.serve;

import dev.windlass.Windlass;
import dev.windlass.error.InvalidInputException;
import dev.windlass.worker.WorkerBuilder;
import dev.windlass.worker.WorkerPlugin;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the {@link WorkerPlugin}s in a directory's jars. The jars share one class loader, so some may be libraries. */
final class Plugins {
    private static final Logger LOG = LoggerFactory.getLogger(Plugins.class);

    private Plugins() {}

    static void register(Path directory, WorkerBuilder worker, Windlass windlass) {
        URLClassLoader loader = createClassLoader(directory);
        // Handlers' threads inherit it, and it is where JDBC drivers and their like are looked for.
        Thread.currentThread().setContextClassLoader(loader);
        try {
            List<WorkerPlugin> plugins = ServiceLoader.load(WorkerPlugin.class, loader).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();
            if (plugins.isEmpty() && loader.findResource("META-INF/services/java.sql.Driver") == null) {
                throw invalid("no jar in " + directory + " names a plug-in in META-INF/services/"
                        + WorkerPlugin.class.getName() + ", or is a JDBC driver");
            }
            for (WorkerPlugin plugin : plugins) {
                plugin.register(worker, windlass);
                LOG.info("Loaded the plug-in {}", plugin.getClass().getName());
            }
        } catch (ServiceConfigurationError | LinkageError e) {
            throw invalid("a plug-in in " + directory + " cannot be loaded: " + e
                    + (e.getCause() == null ? "" : ": " + e.getCause()));
        }
    }

    static URLClassLoader createClassLoader(Path directory) {
        return new URLClassLoader("plugins", jarsIn(directory), Plugins.class.getClassLoader());
    }

    private static URL[] jarsIn(Path directory) {
        try (Stream<Path> files = Files.list(directory)) {
            List<URL> jars = new ArrayList<>();
            for (Path file : files.sorted().toList()) {
                if (file.toString().toLowerCase(Locale.ROOT).endsWith(".jar")) {
                    jars.add(file.toUri().toURL());
                }
            }
            return jars.toArray(URL[]::new);
        } catch (IOException e) {
            throw invalid(directory + " is not a directory that can be read");
        }
    }

    private static InvalidInputException invalid(String problem) {
        return new InvalidInputException("--plugins", problem);
    }
}
