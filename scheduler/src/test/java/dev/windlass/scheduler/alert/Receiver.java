package dev.windlass.scheduler.alert;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import dev.windlass.internal.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;

/** A real HTTP server that keeps what it is sent. */
final class Receiver implements AutoCloseable {
    record Post(Headers headers, JsonNode body, int status) {}

    final List<Post> posts = new CopyOnWriteArrayList<>();
    volatile int status = 200;
    volatile Runnable beforeAnswer = () -> {};
    private final HttpServer server;

    Receiver() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", exchange -> {
            int answer = status;
            posts.add(new Post(
                    exchange.getRequestHeaders(),
                    Json.tree(exchange.getRequestBody().readAllBytes()),
                    answer));
            beforeAnswer.run();
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            exchange.sendResponseHeaders(answer, -1);
            exchange.close();
        });
        server.start();
    }

    URI url() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/hooks/s3cret");
    }

    Channel channel() {
        return Channel.webhook(url(), Map.of());
    }

    /** The titles of the messages that it took, without the namespace. */
    List<String> titles() {
        return posts.stream()
                .filter(post -> post.status() == 200)
                .map(post -> post.body().get("title").asString().replaceFirst("^\\[.*?] ", ""))
                .toList();
    }

    JsonNode last() {
        return posts.get(posts.size() - 1).body();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
