package dev.windlass.localredis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A loopback proxy that puts network faults between a client and one Redis. It reads the protocol, so it carries no
 * TLS; and a cluster client goes round it once it has learnt the nodes' addresses.
 */
public final class FaultyProxy implements AutoCloseable {
    private final InetSocketAddress target;
    private final InetSocketAddress address;
    private final Faults faults = new Faults();
    private final Set<ProxiedConnection> connections = ConcurrentHashMap.newKeySet();
    private @Nullable Listener listener;

    private record Listener(ServerSocket socket, CompletableFuture<Void> ended) {}

    /** Starts a proxy, on a free port, in front of this host and port. */
    public FaultyProxy(String host, int port) {
        this(
                new InetSocketAddress(host, port),
                new InetSocketAddress(InetAddress.ofLiteral(Loopback.HOST), Loopback.freePort()));
    }

    /** Starts a proxy on a loopback address such as 127.0.0.2, so that two servers can have the same port. */
    public FaultyProxy(LocalRedis redis, InetSocketAddress address) {
        this(new InetSocketAddress(InetAddress.ofLiteral(Loopback.HOST), redis.port()), address);
    }

    private FaultyProxy(InetSocketAddress target, InetSocketAddress address) {
        this.target = target;
        this.address = address;
        refuse(false);
    }

    /** Starts a proxy in front of this server. */
    public FaultyProxy(LocalRedis redis) {
        this(Loopback.HOST, redis.port());
    }

    /** The address for clients, as {@code redis://127.0.0.1:port}. */
    public String url() {
        return "redis://" + address.getHostString() + ":" + port();
    }

    /** The port for clients. */
    public int port() {
        return address.getPort();
    }

    /**
     * Lets Redis apply the next request that contains this text, swallows the reply and resets that connection. A
     * request that Redis answers with {@code NOSCRIPT} was not applied, and does not count. Not for use inside {@code
     * MULTI}.
     *
     * @return completes once the connection has been reset
     */
    public CompletableFuture<Void> dropNextReplyTo(String textInRequest) {
        return faults.dropNextReplyTo(textInRequest);
    }

    /** Makes Redis reply with the error {@code message} to each request whose RESP frame matches, instead of running it. */
    public void rejectRequests(Pattern frame, String message) {
        String rejection =
                new String(Resp.encode(List.of("EVAL", "return redis.error_reply(ARGV[1])", "0", message)), ISO_8859_1);
        faults.requestRewriter = request -> frame.matcher(request).find() ? rejection : request;
    }

    /** Undoes {@link #rejectRequests}. */
    public void stopRejectingRequests() {
        faults.requestRewriter = null;
    }

    /** Changes the text of each reply to {@code INFO}. */
    public void rewriteInfo(UnaryOperator<String> rewriter) {
        faults.replyRewriter = reply -> {
            int start = reply.indexOf("# Server\r\n");
            if (start < 0) {
                return reply;
            }
            String info = rewriter.apply(reply.substring(start, reply.length() - 2));
            return "$" + info.length() + "\r\n" + info + "\r\n";
        };
    }

    /** Resets every open connection. */
    public void resetConnections() {
        connections.forEach(ProxiedConnection::reset);
    }

    /**
     * While on, sockets stay open and nothing passes. A connection that was open at any time during it stays dead
     * afterwards, as when a host vanishes.
     */
    public void blackHole(boolean on) {
        synchronized (faults) {
            faults.blackHole = on;
            if (on) {
                connections.forEach(ProxiedConnection::silence);
            }
        }
    }

    /** While on, new connections are refused. Open ones go on, unless {@link #resetConnections()} follows. */
    public synchronized void refuse(boolean on) {
        try {
            if (on && listener != null) {
                listener.socket().close();
                // The port stays bound until the thread has left accept().
                listener.ended().join();
                listener = null;
            } else if (!on && listener == null) {
                var opened = new Listener(listen(), new CompletableFuture<>());
                ProxiedConnection.spawn(() -> acceptAll(opened));
                listener = opened;
            }
        } catch (IOException e) {
            throw new UncheckedIOException("the proxy could not listen on " + address, e);
        }
    }

    /** Holds each request and each reply for this long, without limiting how many are under way. */
    public void delay(Duration oneWay) {
        if (oneWay.isNegative()) {
            throw new IllegalArgumentException("delay: expected zero or more, got " + oneWay);
        }
        faults.delayNanos = oneWay.toNanos();
    }

    private ServerSocket listen() throws IOException {
        return new ServerSocket(address.getPort(), 512, address.getAddress());
    }

    private void acceptAll(Listener from) {
        try {
            while (true) {
                admit(from.socket().accept());
            }
        } catch (IOException closed) {
            from.ended().complete(null);
        }
    }

    private void admit(Socket client) {
        var connection = new ProxiedConnection(client, faults, connections::remove);
        synchronized (faults) {
            connections.add(connection);
            if (faults.blackHole) {
                connection.silence();
            }
        }
        connection.open(target);
    }

    @Override
    public void close() {
        refuse(true);
        resetConnections();
    }
}
