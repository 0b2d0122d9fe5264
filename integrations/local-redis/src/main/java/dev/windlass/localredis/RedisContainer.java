package dev.windlass.localredis;

import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** The only class that names Testcontainers, so that the others load without it. */
final class RedisContainer {
    private static final int PORT = 6379;

    private RedisContainer() {}

    static boolean dockerAnswers() {
        return DockerClientFactory.instance().isDockerAvailable();
    }

    /** Starts the oldest supported Redis and returns its address. Testcontainers removes it when the JVM ends. */
    static String start() {
        GenericContainer<?> container = new GenericContainer<>("redis:7.0-alpine");
        container.addExposedPort(PORT);
        container.setCommand("redis-server", "--save", "");
        container.setWaitStrategy(Wait.forLogMessage(".*Ready to accept connections.*", 1));
        container.start();
        return "redis://" + container.getHost() + ":" + container.getMappedPort(PORT);
    }
}
