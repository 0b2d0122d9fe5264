package dev.windlass;

import dev.windlass.connection.RedisCredentials;
import dev.windlass.connection.RedisTls;
import dev.windlass.encryption.EncryptionKeys;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.Validation;
import dev.windlass.trace.Tracing;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JacksonModule;

/**
 * How a client uses Redis. It is immutable, and each value is checked as it is set.
 *
 * @param namespace the prefix of every key, so that several systems can share one Redis
 * @param minReplicas how many replicas must have a job before it counts as accepted. Even with 0, it waits for one if
 *     the primary has any
 * @param timeout how long a call keeps trying before it fails with a {@code StorageException}
 * @param jsonModules the application's own Jackson modules, for payloads, results and steps
 * @param clock replaces Redis's clock, in tests. Every client of the namespace needs the same one
 * @param tracing makes spans for this client's enqueues, and for the attempts of the workers on it
 * @param credentials replaces the URL's user and password. It is called for each new connection, and may block
 * @param tls the certificates for a {@code rediss://} URL
 * @param encryptionKeys null to take them from the environment variable {@value EncryptionKeys#VARIABLE}, if it is set
 */
public record ClientOptions(
        String namespace,
        int minReplicas,
        Duration timeout,
        List<JacksonModule> jsonModules,
        @Nullable Clock clock,
        @Nullable Tracing tracing,
        @Nullable Supplier<RedisCredentials> credentials,
        @Nullable RedisTls tls,
        @Nullable EncryptionKeys encryptionKeys) {
    public static final ClientOptions DEFAULT =
            new ClientOptions("windlass", 0, Duration.ofSeconds(5), List.of(), null, null, null, null, null);

    public ClientOptions {
        Validation.name("namespace", namespace);
        Validation.range("minReplicas", minReplicas, 0, 100);
        timeout = Durations.positive("timeout", timeout);
        jsonModules = List.copyOf(jsonModules);
    }

    public ClientOptions namespace(String name) {
        return new ClientOptions(
                name, minReplicas, timeout, jsonModules, clock, tracing, credentials, tls, encryptionKeys);
    }

    public ClientOptions minReplicas(int replicas) {
        return new ClientOptions(
                namespace, replicas, timeout, jsonModules, clock, tracing, credentials, tls, encryptionKeys);
    }

    public ClientOptions timeout(Duration time) {
        return new ClientOptions(
                namespace, minReplicas, time, jsonModules, clock, tracing, credentials, tls, encryptionKeys);
    }

    /** Adds a Jackson module. */
    public ClientOptions jsonModule(JacksonModule module) {
        return new ClientOptions(
                namespace,
                minReplicas,
                timeout,
                Stream.concat(jsonModules.stream(), Stream.of(module)).toList(),
                clock,
                tracing,
                credentials,
                tls,
                encryptionKeys);
    }

    public ClientOptions tracing(Tracing spans) {
        return new ClientOptions(
                namespace, minReplicas, timeout, jsonModules, clock, spans, credentials, tls, encryptionKeys);
    }

    public ClientOptions clock(Clock testClock) {
        return new ClientOptions(
                namespace, minReplicas, timeout, jsonModules, testClock, tracing, credentials, tls, encryptionKeys);
    }

    public ClientOptions credentials(@Nullable Supplier<RedisCredentials> supplier) {
        return new ClientOptions(
                namespace, minReplicas, timeout, jsonModules, clock, tracing, supplier, tls, encryptionKeys);
    }

    public ClientOptions tls(@Nullable RedisTls certificates) {
        return new ClientOptions(
                namespace,
                minReplicas,
                timeout,
                jsonModules,
                clock,
                tracing,
                credentials,
                certificates,
                encryptionKeys);
    }

    /** Encrypts users' values with keys in the form {@code id:BASE64,...}. The first key encrypts, and every key decrypts. */
    public ClientOptions encryptionKeys(String keys) {
        return encryptionKeys(EncryptionKeys.parse("encryptionKeys", keys));
    }

    public ClientOptions encryptionKeys(EncryptionKeys keys) {
        return new ClientOptions(namespace, minReplicas, timeout, jsonModules, clock, tracing, credentials, tls, keys);
    }
}
