package dev.windlass.scheduler.internal.ping;

import dev.windlass.internal.util.Futures;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Sends one ping. The URL is a secret, so an error has only the status code or the exception's class. */
final class PingClient {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();

    /** Completes with the error, or empty on a 2xx response. It never completes exceptionally. */
    CompletableFuture<Optional<String>> sendPing(URI url) {
        HttpRequest request = HttpRequest.newBuilder(url)
                .timeout(TIMEOUT)
                .header("User-Agent", "windlass")
                .build();
        return http.sendAsync(request, HttpResponse.BodyHandlers.discarding())
                .thenApply(response -> Optional.of(response.statusCode())
                        .filter(status -> status / 100 != 2)
                        .map(status -> "HTTP " + status))
                .orTimeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(
                        error -> Optional.of(Futures.cause(error).getClass().getSimpleName()));
    }
}
