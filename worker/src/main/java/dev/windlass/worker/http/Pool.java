package dev.windlass.worker.http;

import static java.time.Duration.ofSeconds;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.proxy.HttpProxyHandler;
import io.netty.handler.ssl.SslHandler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** The connections to one endpoint: as many as its queue's concurrency needs. All its state belongs to one I/O thread. */
final class Pool {
    private static final int CONNECT_MILLIS = 10_000;
    private static final int MAX_HEAD_BYTES = 64 * 1024;
    private static final Duration IDLE_LIMIT = ofSeconds(30);

    private final Address address;
    private final @Nullable Address proxy;
    private final @Nullable SSLContext tls;
    private final EventLoop io;
    private final HostAddresses hostAddresses;
    private final Bootstrap bootstrap;

    /** The most recently used first, so that spare ones grow old at the end. */
    private final Deque<Connection> idle = new ArrayDeque<>();

    /** {@code hostAddresses} are those of the proxy if there is one, and otherwise those of the endpoint. */
    Pool(
            Address address,
            @Nullable Address proxy,
            @Nullable SSLContext tls,
            EventLoop io,
            HostAddresses hostAddresses) {
        this.address = address;
        this.proxy = proxy;
        this.tls = tls;
        this.io = io;
        this.hostAddresses = hostAddresses;
        bootstrap = new Bootstrap()
                .group(io)
                .channel(NioSocketChannel.class)
                .disableResolver()
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS)
                .option(ChannelOption.SO_KEEPALIVE, true);
        io.scheduleWithFixedDelay(this::closeSpare, 10, 10, TimeUnit.SECONDS);
    }

    /** May be called from any thread. A post that must not be repeated never risks a connection that has gone stale. */
    void send(Post post) {
        io.execute(() -> {
            Connection connection = post.repeatable ? takeIdleConnection() : null;
            if (connection == null) {
                sendOnNewConnection(post);
            } else {
                hostAddresses.refreshIfDue();
                connection.send(post);
            }
        });
    }

    /** Closes the idle connections to addresses that the host name no longer has. */
    private @Nullable Connection takeIdleConnection() {
        Connection connection = idle.pollFirst();
        while (connection != null && !hostAddresses.contains(connection.getPeerAddress())) {
            connection.close();
            connection = idle.pollFirst();
        }
        return connection;
    }

    /** May be called from any thread. */
    void abort(Post post) {
        io.execute(post::abort);
    }

    void sendOnNewConnection(Post post) {
        hostAddresses
                .resolve()
                .thenAccept(hosts -> connect(post, hosts.iterator()))
                .exceptionally(error -> {
                    post.response.completeExceptionally(error);
                    return null;
                });
    }

    void release(Connection connection) {
        idle.addFirst(connection);
    }

    void forget(Connection connection) {
        idle.removeLastOccurrence(connection);
    }

    /** Tries each address of the name, since a service on localhost often listens on only one of its two. */
    private void connect(Post post, Iterator<InetAddress> hosts) {
        if (post.response.isDone()) {
            return;
        }
        var peer = new InetSocketAddress(hosts.next(), proxy == null ? address.port() : proxy.port());
        ChannelFuture connecting = bootstrap
                .clone()
                .handler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        addHandlers(channel, peer);
                    }
                })
                // A tunnel's handler connects to the peer, and asks it for the destination by name.
                .connect(
                        proxy != null && tls != null
                                ? InetSocketAddress.createUnresolved(address.host(), address.port())
                                : peer);
        post.channel = connecting.channel();
        connecting.addListener(done -> {
            if (done.isSuccess()) {
                connecting.channel().pipeline().get(Connection.class).send(post);
            } else if (hosts.hasNext()) {
                connect(post, hosts);
            } else {
                post.response.completeExceptionally(done.cause());
            }
        });
    }

    private static HttpProxyHandler createTunnel(InetSocketAddress peer, Address proxy) {
        HttpHeaders headers = new DefaultHttpHeaders();
        proxy.getBasicAuthorization().ifPresent(value -> headers.set(HttpHeaderNames.PROXY_AUTHORIZATION, value));
        return new HttpProxyHandler(peer, headers);
    }

    private void addHandlers(Channel channel, InetSocketAddress peer) {
        if (proxy != null && tls != null) {
            channel.pipeline().addLast(createTunnel(peer, proxy));
        }
        if (tls != null) {
            SSLEngine engine = tls.createSSLEngine(address.host(), address.port());
            engine.setUseClientMode(true);
            SSLParameters parameters = engine.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            engine.setSSLParameters(parameters);
            channel.pipeline().addLast(new SslHandler(engine));
        }
        channel.pipeline()
                .addLast(new HttpResponseDecoder(MAX_HEAD_BYTES, MAX_HEAD_BYTES, MAX_HEAD_BYTES))
                .addLast(new Connection(this, channel, peer.getAddress()));
    }

    private void closeSpare() {
        while (!idle.isEmpty() && idle.getLast().age() > IDLE_LIMIT.toNanos()) {
            idle.removeLast().close();
        }
    }
}
