package dev.windlass.connection;

import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * TLS material that the application has loaded. A {@code ca}, {@code cert} or {@code key} in the URL takes precedence.
 *
 * @param keyManagers the client's certificate, or null for none
 * @param trustManagers the trusted authorities, or null for the JVM's
 */
public record RedisTls(
        @Nullable KeyManagerFactory keyManagers, @Nullable TrustManagerFactory trustManagers) {}
