package dev.windlass.internal.redis;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.windlass.connection.RedisCredentials;
import dev.windlass.internal.text.UserInput;
import dev.windlass.internal.util.Futures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The credentials for each new connection: from the application's supplier, else the URL's password file, else the URL. */
final class CredentialsSource {
    private static final Logger LOG = LoggerFactory.getLogger(CredentialsSource.class);

    private final RedisCredentials urlCredentials;
    private final @Nullable Supplier<RedisCredentials> supplier;
    private volatile boolean failing;

    CredentialsSource(RedisUrl url, @Nullable Supplier<RedisCredentials> applicationSupplier) {
        urlCredentials = url.credentials();
        Path file = url.getReadableFile("passwordFile");
        supplier = applicationSupplier != null || file == null
                ? applicationSupplier
                : () -> new RedisCredentials(urlCredentials.user(), readPassword(file));
    }

    boolean canRotate() {
        return supplier != null;
    }

    CompletableFuture<RedisCredentials> fetchCredentials(Executor blockingExecutor, Duration timeout) {
        if (supplier == null) {
            return completedFuture(urlCredentials);
        }
        return CompletableFuture.supplyAsync(supplier, blockingExecutor)
                .thenApply(credentials -> requireNonNull(credentials, "the credentials supplier returned null"))
                .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                .handle((credentials, error) -> {
                    if (error != null) {
                        throw reportFailure(Futures.cause(error));
                    }
                    failing = false;
                    return credentials;
                });
    }

    /** The returned message reaches HTTP clients and alerts, so only the log has the cause, which may quote a secret. */
    private RedisCallException reportFailure(Throwable cause) {
        if (!failing) {
            failing = true;
            LOG.warn("The credentials for Redis could not be read", cause);
        }
        return RedisCallException.transientError(
                "its credentials could not be read (" + cause.getClass().getSimpleName() + "; see the log)");
    }

    private static String readPassword(Path file) {
        try {
            return UserInput.strip(Files.readString(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
