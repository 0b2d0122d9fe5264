package dev.windlass.worker.http;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.internal.util.Futures;
import dev.windlass.json.JsonText;
import dev.windlass.worker.handler.LoopHandler;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.handler.codec.DecoderException;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.security.NoSuchAlgorithmException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Makes handlers that post jobs to services, and owns the threads that they share. Close it after the worker. */
public final class HttpHandlers implements AutoCloseable {
    private final @Nullable SSLContext trust;
    private final ProxySettings proxySettings;
    private final HostAddresses.DnsSettings dnsSettings;

    private final EventLoopGroup io = new MultiThreadIoEventLoopGroup(
            Math.max(1, Math.min(4, Runtime.getRuntime().availableProcessors() / 2)),
            new DefaultThreadFactory("windlass-http", true),
            NioIoHandler.newFactory());

    /** The JDK's name look-ups block. */
    private final ExecutorService lookups =
            Executors.newFixedThreadPool(8, new DefaultThreadFactory("windlass-lookup", true));

    /** Trusts the certificates that the JVM trusts. */
    public HttpHandlers() {
        this(null, ProxySettings.readSystemSettings(), HostAddresses.DnsSettings.SYSTEM);
    }

    /** Takes its trusted certificates, and any of its own, from the context. Host names are always checked. */
    public HttpHandlers(SSLContext context) {
        this(context, ProxySettings.readSystemSettings(), HostAddresses.DnsSettings.SYSTEM);
    }

    HttpHandlers(@Nullable SSLContext trust, ProxySettings proxySettings, HostAddresses.DnsSettings dnsSettings) {
        this.trust = trust;
        this.proxySettings = proxySettings;
        this.dnsSettings = dnsSettings;
    }

    /** A handler for {@code handleOnLoop(queue, JsonText.class, ...)}, with connections of its own. */
    public LoopHandler<JsonText> postingTo(Endpoint endpoint) {
        Address address = Address.of(endpoint.url());
        Address proxy = proxySettings.selectProxy(address).orElse(null);
        String route = proxy == null ? address.toString() : address + " through the proxy " + proxy.authority();
        Requests requests = new Requests(endpoint, address, proxy);
        EventLoop loop = io.next();
        var hostAddresses = new HostAddresses(requireNonNullElse(proxy, address).host(), dnsSettings, lookups, loop);
        Pool pool = new Pool(address, proxy, address.tls() ? tls() : null, loop, hostAddresses);
        return (payload, attempt) -> {
            Post post = new Post(requests.head(attempt, payload.bytes()), payload.bytes(), attempt.maxAttempts() > 1);
            CompletionStage<?> settled = post.response.handle((response, error) -> {
                if (error != null) {
                    throw attempt.fail(
                            "HTTP request to " + route + " failed: "
                                    + requests.secrets().redact(reason(error)),
                            null);
                }
                response.settle(attempt, requests.secrets());
                return response;
            });
            pool.send(post);
            attempt.onStop(() -> pool.abort(post));
            return settled;
        };
    }

    private SSLContext tls() {
        try {
            return trust == null ? SSLContext.getDefault() : trust;
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("TLS cannot be set up; check the javax.net.ssl properties", e);
        }
    }

    private static String reason(Throwable error) {
        Throwable cause = Futures.cause(error);
        if (cause instanceof DecoderException && cause.getCause() != null) {
            cause = cause.getCause();
        }
        return requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    }

    @Override
    public void close() {
        lookups.shutdownNow();
        io.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly(2, TimeUnit.SECONDS);
    }
}
