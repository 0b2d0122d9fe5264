package dev.windlass.scheduler.alert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.text.Strings;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Posts JSON. A webhook's URL is its secret, so errors give only the status or the kind of failure. */
final class HttpChannel implements Channel {
    private static final Duration TIMEOUT = ofSeconds(10);
    private static final Duration BODY_TIMEOUT = ofSeconds(2);
    private static final int MAX_BODY_BYTES = 1024;

    /** Finds a service's error in the start of a response's body. */
    @FunctionalInterface
    interface ErrorParser {
        Optional<String> findError(int status, String body);
    }

    /** Made on the first alert, so that reading a file starts no thread. It follows no redirect. */
    private static final class Client {
        static final HttpClient HTTP = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(TIMEOUT)
                .build();
    }

    private final String name;
    private final URI url;
    private final HttpRequest.Builder request;
    private final Function<AlertMessage, Object> body;
    private final @Nullable ErrorParser errorParser;

    HttpChannel(
            String name,
            URI url,
            Map<String, String> headers,
            Function<AlertMessage, Object> body,
            @Nullable ErrorParser errorParser) {
        this.name = name;
        this.url = Validation.url(name, url);
        this.body = body;
        this.errorParser = errorParser;
        request = HttpRequest.newBuilder(url).timeout(TIMEOUT).header("Content-Type", "application/json");
        headers.forEach((header, value) -> {
            try {
                request.setHeader(header, value);
            } catch (IllegalArgumentException e) {
                throw new InvalidInputException(
                        "headers." + Strings.shorten(header, 100),
                        "cannot be sent; use a name that the client does not set itself, and a value on one line");
            }
        });
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String address() {
        return url.toString();
    }

    @Override
    public void send(AlertMessage message) throws IOException, InterruptedException {
        HttpRequest post = request.copy()
                .setHeader("Idempotency-Key", message.id())
                .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body.apply(message))))
                .build();
        int status;
        Optional<String> error;
        try {
            var response = Client.HTTP.send(post, HttpResponse.BodyHandlers.ofInputStream());
            status = response.statusCode();
            try (InputStream responseBody = response.body()) {
                error = errorParser == null ? Optional.empty() : errorParser.findError(status, readStart(responseBody));
            }
        } catch (IOException e) {
            throw new IOException(
                    "it did not answer (" + e.getClass().getSimpleName() + "); check its URL and the network");
        }
        if (error.isPresent()) {
            throw new IOException("it answered HTTP " + status + ": " + error.get());
        }
        if (status / 100 != 2) {
            throw new IOException(
                    "it answered HTTP " + status + (status < 500 && status != 429 ? "; check its URL" : ""));
        }
    }

    /** The request's timeout ends with the headers, so the read has its own. An unreadable body leaves the status to decide. */
    private static String readStart(InputStream body) throws InterruptedException {
        FutureTask<byte[]> read = new FutureTask<>(() -> body.readNBytes(MAX_BODY_BYTES));
        Thread.startVirtualThread(read);
        try {
            return new String(read.get(BODY_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS), UTF_8);
        } catch (ExecutionException | TimeoutException e) {
            return "";
        } finally {
            read.cancel(true);
        }
    }
}
