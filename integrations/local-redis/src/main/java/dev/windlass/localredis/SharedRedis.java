package dev.windlass.localredis;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One standalone Redis per JVM, for the test kit. Its users are isolated by namespace. */
public final class SharedRedis {
    private static @Nullable String url;

    private SharedRedis() {}

    /**
     * Returns the server's URL, and starts the server on first use. It is a container if Testcontainers is on the class
     * path, Docker responds and {@code WINDLASS_REDIS_SERVER} is not set; otherwise it is a child process.
     */
    public static synchronized String getUrl() {
        if (url == null) {
            url = shouldUseDocker()
                    ? RedisContainer.start()
                    : LocalRedis.builder().start().url();
        }
        return url;
    }

    private static boolean shouldUseDocker() {
        return System.getenv().getOrDefault(Programs.SERVER_VARIABLE, "").isBlank()
                && SharedRedis.class.getResource("/org/testcontainers/DockerClientFactory.class") != null
                && isDockerConfigured()
                && RedisContainer.dockerAnswers();
    }

    /** Without Docker, Testcontainers probes slowly and logs errors, so this cheaper check runs first. */
    private static boolean isDockerConfigured() {
        Path home = Path.of(System.getProperty("user.home"));
        return System.getenv("DOCKER_HOST") != null
                || Stream.of(
                                Path.of("/var/run/docker.sock"),
                                Path.of(System.getenv().getOrDefault("XDG_RUNTIME_DIR", "/run"), "docker.sock"),
                                home.resolve(".docker/run/docker.sock"),
                                home.resolve(".docker/desktop/docker.sock"),
                                home.resolve(".testcontainers.properties"))
                        .anyMatch(Files::exists);
    }
}
