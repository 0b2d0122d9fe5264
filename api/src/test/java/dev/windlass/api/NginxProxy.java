package dev.windlass.api;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.fixtures.Prerequisites;
import dev.windlass.localredis.Loopback;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.awaitility.Awaitility;

/** An nginx on loopback that terminates TLS with a self-signed certificate, and forwards {@code /jobs} to a port. */
final class NginxProxy implements AutoCloseable {
    private static final String CONFIGURATION = """
            daemon off;
            master_process off;
            pid nginx.pid;
            events {}
            http {
              access_log off;
              client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
              server {
                listen 127.0.0.1:%d ssl;
                ssl_certificate certificate.pem;
                ssl_certificate_key key.pem;
                %s
              }
            }
            """;

    private final int port = Loopback.freePort();
    private final Path directory;
    private final Process process;

    /** Uses the {@code location} block of the manual. */
    NginxProxy(Path directory, int upstreamPort) throws IOException, InterruptedException {
        String nginx = Prerequisites.requireProgram("nginx").toString();
        this.directory = directory;
        Process openssl = startProcess(
                Prerequisites.requireProgram("openssl").toString(),
                "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out certificate.pem"
                        + " -subj /CN=windlass -addext subjectAltName=IP:127.0.0.1");
        assertThat(openssl.waitFor()).isZero();
        String location = Files.readString(Path.of("../docs/http.md"))
                .split("```nginx\n", -1)[1]
                .split("```", -1)[0];
        Files.writeString(
                directory.resolve("nginx.conf"),
                CONFIGURATION.formatted(port, location.replace(":8080", ":" + upstreamPort)));
        this.process = startProcess(nginx, "-p ./ -c nginx.conf -e stderr");
        Awaitility.await().atMost(ofSeconds(30)).ignoreExceptions().until(() -> {
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                return socket.isConnected();
            }
        });
    }

    private Process startProcess(String program, String arguments) throws IOException {
        return new ProcessBuilder(Stream.concat(Stream.of(program), Stream.of(arguments.split(" ")))
                        .toList())
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("output.log").toFile())
                .start();
    }

    String origin() {
        return "https://127.0.0.1:" + port;
    }

    /** Returns a client that trusts only this proxy's certificate. */
    HttpClient createClient() throws IOException, GeneralSecurityException {
        KeyStore trustStore = KeyStore.getInstance(KeyStore.getDefaultType());
        trustStore.load(null, null);
        try (InputStream certificate = Files.newInputStream(directory.resolve("certificate.pem"))) {
            trustStore.setCertificateEntry(
                    "nginx", CertificateFactory.getInstance("X.509").generateCertificate(certificate));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trustStore);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        return HttpClient.newBuilder().sslContext(tls).build();
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
