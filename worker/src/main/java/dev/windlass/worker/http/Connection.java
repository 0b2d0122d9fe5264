package dev.windlass.worker.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.time.Duration.ofSeconds;

import dev.windlass.worker.internal.external.BoundedOutputBuffer;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.PrematureChannelClosureException;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.IOException;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/** One HTTP/1.1 connection, which carries one request at a time. */
final class Connection extends SimpleChannelInboundHandler<HttpObject> {
    /** A service that had dropped an idle connection says so within a round trip; later, it failed at its work. */
    private static final long STALE_WITHIN_NANOS = ofSeconds(5).toNanos();

    private final Pool pool;
    private final Channel channel;
    private final InetAddress peerAddress;
    private @Nullable Post post;
    private @Nullable ChannelFuture written;
    private @Nullable Response response;
    private boolean reused;
    private long since;

    Connection(Pool pool, Channel channel, InetAddress peerAddress) {
        this.pool = pool;
        this.channel = channel;
        this.peerAddress = peerAddress;
    }

    InetAddress getPeerAddress() {
        return peerAddress;
    }

    void send(Post next) {
        post = next;
        next.channel = channel;
        since = System.nanoTime();
        ByteBuf request = channel.alloc().ioBuffer(next.head.length() + next.body.length);
        request.writeCharSequence(next.head, US_ASCII);
        written = channel.writeAndFlush(request.writeBytes(next.body));
        written.addListener(ChannelFutureListener.FIRE_EXCEPTION_ON_FAILURE);
    }

    /** Nanoseconds since it last began a request or fell idle. */
    long age() {
        return System.nanoTime() - since;
    }

    void close() {
        channel.close();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
        Post current = post;
        if (current == null) {
            close();
        } else if (part.decoderResult().isFailure()) {
            // The decoder's own message may quote the response, which may quote a secret.
            boolean cut = part.decoderResult().cause() instanceof PrematureChannelClosureException;
            fail(
                    new IOException(
                            cut ? "the connection closed before the response ended" : "the answer is not valid HTTP"),
                    false);
        } else {
            if (part instanceof HttpResponse head && head.status().code() >= 200) {
                response = new Response(head, new BoundedOutputBuffer());
            }
            if (part instanceof HttpContent content && response != null) {
                response.body().append(content.content().nioBuffer());
                if (part instanceof LastHttpContent) {
                    finish(current, response);
                }
            }
        }
    }

    private void finish(Post finished, Response whole) {
        post = null;
        response = null;
        // A service may answer before it has read the request, whose rest must not be taken for the next one.
        boolean sent = written != null && written.isSuccess();
        if (finished.repeatable && sent && channel.isActive() && HttpUtil.isKeepAlive(whole.head())) {
            reused = true;
            since = System.nanoTime();
            pool.release(this);
        } else {
            close();
        }
        finished.response.complete(whole);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        fail(new IOException("the connection closed before the response ended"), response == null);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        fail(cause, response == null);
    }

    private void fail(Throwable cause, boolean unanswered) {
        Post failed = post;
        post = null;
        pool.forget(this);
        close();
        if (failed != null && unanswered && reused && age() < STALE_WITHIN_NANOS) {
            pool.sendOnNewConnection(failed);
        } else if (failed != null) {
            failed.response.completeExceptionally(cause);
        }
    }
}
