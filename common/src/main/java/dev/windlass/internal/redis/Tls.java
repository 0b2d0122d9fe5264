package dev.windlass.internal.redis;

import dev.windlass.connection.RedisTls;
import io.lettuce.core.SslOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a TLS connection trusts and presents. Each new connection reads the URL's files, so they can be renewed. */
final class Tls {
    private Tls() {}

    static SslOptions createOptions(RedisUrl url, @Nullable RedisTls loaded) {
        SslOptions.Builder options = SslOptions.builder();
        Path ca = url.getReadableFile("ca");
        Path cert = url.getReadableFile("cert");
        Path key = url.getReadableFile("key");
        if (ca != null) {
            validateOptions(options.trustManager(ca.toFile()), "ca: expected certificates in PEM form in " + ca);
        } else if (loaded != null && loaded.trustManagers() != null) {
            options.trustManager(loaded.trustManagers());
        }
        if (cert != null && key != null) {
            validateOptions(
                    options.keyManager(cert.toFile(), key.toFile(), null),
                    "cert and key: expected a certificate and an unencrypted PKCS #8 key, both in PEM form;"
                            + " \"openssl pkcs8 -topk8 -nocrypt\" converts a key");
        } else if (loaded != null && loaded.keyManagers() != null) {
            options.keyManager(loaded.keyManagers());
        }
        return options.build();
    }

    /**
     * The names that a server's certificate may have, in the order to try. A hosted cluster redirects to IP addresses, and
     * its nodes present the certificate of the name in the URL.
     */
    static List<String> listCertificateNames(RedisUrl url, String host) {
        List<String> urlHosts =
                url.addresses().stream().map(AddressSelector::getHost).toList();
        if (!url.tls() || !AddressSelector.isIpAddress(host) || urlHosts.contains(host)) {
            return List.of(host);
        }
        return Stream.concat(urlHosts.stream().filter(name -> !AddressSelector.isIpAddress(name)), Stream.of(host))
                .distinct()
                .toList();
    }

    /** The same IP address and port, with the host name that the handshake sends and verifies. */
    static InetSocketAddress withHostName(InetSocketAddress target, String name) {
        if (AddressSelector.isIpAddress(name) || name.equals(target.getHostString())) {
            return target;
        }
        try {
            return new InetSocketAddress(
                    InetAddress.getByAddress(name, target.getAddress().getAddress()), target.getPort());
        } catch (UnknownHostException e) {
            throw new IllegalStateException("a resolved address has 4 or 16 bytes", e);
        }
    }

    private static void validateOptions(SslOptions.Builder options, String problem) {
        try {
            options.build().createSslContextBuilder().build();
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw RedisUrl.bad(problem);
        }
    }
}
