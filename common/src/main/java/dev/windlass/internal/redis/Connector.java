package dev.windlass.internal.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.windlass.connection.RedisCredentials;
import dev.windlass.internal.redis.RedisCallException.RecoveryAction;
import dev.windlass.internal.util.Futures;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import io.lettuce.core.resource.Transports;
import io.netty.channel.EventLoop;
import io.netty.resolver.NoopAddressResolverGroup;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.time.Duration;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Opens connections through Lettuce, all on one I/O thread, where its futures complete. Lettuce's own reconnecting and
 * resending are off: a {@link ScriptInvocation} decides both, since only it knows whether a call may have been applied.
 */
final class Connector implements AutoCloseable {
    /** Name lookups and credential suppliers can block for seconds, and leases must be renewed meanwhile. */
    private static final Executor BLOCKING_EXECUTOR =
            task -> Thread.ofPlatform().daemon().name("windlass-lookup").start(task);

    private final RedisUrl url;
    private final Duration timeout;
    private final CredentialsSource credentialsSource;
    private final DefaultEventLoopGroupProvider threads = new DefaultEventLoopGroupProvider(1);
    private final ClientResources resources;
    private final RedisClient client;
    private final EventLoop io;
    private final AddressSelector addressSelector;
    private boolean hasConnected;
    private boolean hasAuthenticated;

    Connector(RedisOptions options, AddressSelector.Resolvers resolvers) {
        timeout = options.timeout().dividedBy(2);
        url = new RedisUrl(options.url());
        if (!url.waitForReplicas() && options.minReplicas() > 0) {
            throw RedisUrl.bad("waitForReplicas=false conflicts with min-replicas " + options.minReplicas()
                    + "; remove one of them");
        }
        credentialsSource = new CredentialsSource(url, options.credentials());
        ClientOptions.Builder settings = ClientOptions.builder()
                .autoReconnect(false)
                .protocolVersion(ProtocolVersion.RESP2)
                .timeoutOptions(TimeoutOptions.builder().timeoutCommands(false).build())
                .socketOptions(SocketOptions.builder().connectTimeout(timeout).build());
        if (url.tls()) {
            settings.sslOptions(Tls.createOptions(url, options.tls()));
        } else if (options.tls() != null) {
            throw RedisUrl.bad("expected rediss:// or rediss-sentinel://, because the client has the tls option");
        }
        io = threads.allocate(Transports.eventLoopGroupClass()).next();
        addressSelector = new AddressSelector(resolvers, io, BLOCKING_EXECUTOR);
        resources = ClientResources.builder()
                .eventLoopGroupProvider(threads)
                .commandLatencyRecorder(CommandLatencyRecorder.disabled())
                .socketAddressResolver(ResolvedUri.RESOLVER)
                .addressResolverGroup(NoopAddressResolverGroup.INSTANCE)
                .build();
        client = new AsyncOnlyClient(resources);
        client.setOptions(settings.build());
    }

    EventLoop io() {
        return io;
    }

    RedisUrl url() {
        return url;
    }

    /** If {@code initializer} fails, as it does on a replica, the connection is closed and the next IP address is tried. */
    CompletableFuture<RedisConnection> open(
            String address, BiFunction<RedisConnection, RedisCredentials, CompletableFuture<?>> initializer) {
        return authenticate(credentials -> addressSelector.connect(
                address,
                target -> openConnection(address, target, credentials, url.database())
                        .thenCompose(connection -> initializer
                                .apply(connection, credentials)
                                .thenApply(_ -> connection)
                                .whenComplete((_, error) -> {
                                    if (error != null) {
                                        connection.close();
                                    }
                                }))));
    }

    CompletableFuture<RedisConnection> openSentinel(String address) {
        return addressSelector.connect(
                address, target -> openConnection(address, target, url.sentinelCredentials(), 0));
    }

    CompletableFuture<StatefulRedisPubSubConnection<String, String>> openPubSub(String address) {
        return authenticate(credentials -> addressSelector.connect(
                address,
                target -> connect(
                        address, target, credentials, 0, uri -> client.connectPubSubAsync(StringCodec.UTF8, uri))));
    }

    /** During a rotation, the source and the server can disagree briefly, so a rejection is then retried. */
    private <T> CompletableFuture<T> authenticate(Function<RedisCredentials, CompletableFuture<T>> opener) {
        return credentialsSource
                .fetchCredentials(BLOCKING_EXECUTOR, timeout)
                .thenComposeAsync(opener, io)
                .handleAsync(
                        (connection, error) -> {
                            if (error == null) {
                                hasAuthenticated = true;
                                return connection;
                            }
                            RedisCallException failure = RedisCallException.of(error);
                            throw failure.isLoginRejected() && hasAuthenticated && credentialsSource.canRotate()
                                    ? RedisCallException.transientError("it refused the current user name or password")
                                    : failure;
                        },
                        io);
    }

    private CompletableFuture<RedisConnection> openConnection(
            String address, InetSocketAddress target, RedisCredentials credentials, int database) {
        return connect(address, target, credentials, database, uri -> client.connectAsync(ByteArrayCodec.INSTANCE, uri))
                .thenApply(connection -> new RedisConnection(connection, address, io, timeout));
    }

    private <T> CompletableFuture<T> connect(
            String address,
            InetSocketAddress target,
            RedisCredentials credentials,
            int database,
            Function<RedisURI, CompletionStage<T>> opener) {
        Iterator<RedisURI> uris = Tls.listCertificateNames(url, AddressSelector.getHost(address)).stream()
                .map(name -> createUri(Tls.withHostName(target, name), credentials, database))
                .iterator();
        return tryEachCertificateName(uris, opener)
                .handleAsync(
                        (connection, error) -> {
                            if (error != null) {
                                throw describeError(error);
                            }
                            hasConnected = true;
                            return connection;
                        },
                        io);
    }

    /** Lettuce loads many classes on the thread that asks it to connect, so that is not the I/O thread. */
    private <T> CompletableFuture<T> tryEachCertificateName(
            Iterator<RedisURI> uris, Function<RedisURI, CompletionStage<T>> opener) {
        return completedFuture(uris.next())
                .thenComposeAsync(opener, resources.eventExecutorGroup())
                .exceptionallyCompose(error -> uris.hasNext() && RedisCallException.isCertificateError(error)
                        ? tryEachCertificateName(uris, opener)
                        : failedFuture(error));
    }

    private RedisURI createUri(InetSocketAddress target, RedisCredentials credentials, int database) {
        RedisURI uri = new ResolvedUri(target, credentials);
        uri.setSsl(url.tls());
        uri.setDatabase(database);
        uri.setTimeout(timeout);
        return uri;
    }

    /** A server that disagrees about TLS accepts the connection, and then closes it or never responds. */
    private RedisCallException describeError(Throwable error) {
        if (RedisCallException.isAuthenticationError(error)) {
            return RedisCallException.permanentError(RedisCallException.LOGIN_REJECTED);
        }
        RedisCallException failure = RedisCallException.of(error);
        Throwable root = Futures.root(error);
        boolean unreachable = root instanceof ConnectException || root instanceof NoRouteToHostException;
        if (hasConnected || unreachable || failure.recoveryAction() != RecoveryAction.REDISCOVER) {
            return failure;
        }
        String hint =
                url.tls() ? "it may have no TLS, or want a client's certificate" : "if it wants TLS, use rediss://";
        return new RedisCallException(RecoveryAction.REDISCOVER, failure.getMessage() + " (" + hint + ")");
    }

    @Override
    public void close() {
        client.shutdownAsync(0, 1, TimeUnit.SECONDS).whenComplete((done, error) -> {
            resources.shutdown(0, 1, TimeUnit.SECONDS);
            threads.shutdown(0, 1, TimeUnit.SECONDS);
        });
    }
}
