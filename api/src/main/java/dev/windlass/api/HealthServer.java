package dev.windlass.api;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.windlass.api.problem.Problem;
import dev.windlass.api.rest.Probes;
import dev.windlass.api.server.Reply;
import dev.windlass.health.Health;
import dev.windlass.internal.json.Validation;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.function.Supplier;

/** Serves only health and metrics, on every interface and without tokens, for a process that has no API. */
public final class HealthServer implements AutoCloseable {
    private final HttpServer server;
    private final Probes probes;

    private HealthServer(HttpServer server, Probes probes) {
        this.server = server;
        this.probes = probes;
    }

    /**
     * Starts serving {@code /health/liveness}, {@code /health/readiness} and {@code /prometheus}.
     *
     * @param port 0 for any free port
     * @param liveness must not block
     * @param readiness may wait for Redis
     * @throws WindlassException if the port is in use
     */
    public static HealthServer start(
            int port, Supplier<Health> liveness, Supplier<Health> readiness, PrometheusMeterRegistry metrics) {
        InetSocketAddress address = new InetSocketAddress(Validation.range("port", port, 0, 65_535));
        applyDefaultLimits();
        HttpServer server;
        try {
            server = HttpServer.create(address, 0);
        } catch (IOException e) {
            throw Listening.createBindException(address, e);
        }
        HealthServer health = new HealthServer(server, new Probes(liveness, readiness, metrics));
        server.createContext("/", health::handleExchange);
        server.setExecutor(Thread::startVirtualThread);
        server.start();
        return health;
    }

    /** The JDK's server has no connection limit or request timeout by default, and reads its limits only from these properties. */
    private static void applyDefaultLimits() {
        Map.of(
                        "jdk.httpserver.maxConnections", "256",
                        "sun.net.httpserver.maxReqHeaderSize", "16384",
                        "sun.net.httpserver.maxReqTime", "10",
                        "sun.net.httpserver.maxRspTime", "60")
                .forEach(System.getProperties()::putIfAbsent);
    }

    private void handleExchange(HttpExchange exchange) throws IOException {
        try (exchange) {
            Reply reply = createReply(
                    exchange.getRequestMethod(), exchange.getRequestURI().getRawPath());
            exchange.getResponseHeaders().set("content-type", reply.contentType());
            reply.headers().forEach(exchange.getResponseHeaders()::set);
            if (exchange.getRequestMethod().equals("HEAD")) {
                exchange.sendResponseHeaders(reply.status(), -1);
            } else {
                exchange.sendResponseHeaders(reply.status(), reply.body().length);
                exchange.getResponseBody().write(reply.body());
            }
        }
    }

    private Reply createReply(String method, String path) {
        if (!method.equals("GET") && !method.equals("HEAD")) {
            byte[] problem = new Problem(405, "this port takes only GET and HEAD").json();
            return new Reply(405, Problem.CONTENT_TYPE, problem, Map.of("allow", "GET, HEAD"));
        }
        try {
            return switch (path) {
                case "/health/liveness" -> probes.checkLiveness();
                case "/health/readiness" -> probes.checkReadiness().join();
                case "/prometheus" -> probes.scrapeMetrics().join();
                default ->
                    throw new Problem(404, "this port serves only /health/liveness, /health/readiness and /prometheus");
            };
        } catch (RuntimeException e) {
            return Reply.of(Problem.of(e));
        }
    }

    public int port() {
        return server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(1);
    }
}
