package dev.windlass.api.server;

import static java.util.Objects.requireNonNull;

import dev.windlass.api.problem.Problem;
import dev.windlass.internal.json.Durations;
import io.micronaut.web.router.Router;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Processes one connection's requests, one at a time: reads a request within the limits of {@link AdmissionControl},
 * dispatches it, and tracks its response. Runs on the connection's event loop.
 */
final class ConnectionHandler extends ChannelDuplexHandler {
    private static final Logger LOG = LoggerFactory.getLogger(ConnectionHandler.class);

    enum Signal {
        DRAIN
    }

    private enum State {
        IDLE,
        READING,
        PROCESSING,
        WRITING,
        /** The rest of the request is read and dropped, because closing now could reset the response. */
        REJECTED
    }

    private final AdmissionControl admission;
    private final RequestFramer framer;
    private final FastPath fastPath;
    private final Router router;
    private final ChannelFutureListener writeListener = this::onResponseWritten;
    private State state = State.IDLE;
    private long stateSinceNanos = System.nanoTime();
    private @Nullable Request request;
    private @Nullable Future<?> timeoutTask;
    private boolean closeAfterResponse;
    private boolean inputShutdown;

    ConnectionHandler(AdmissionControl admission, RequestFramer framer, FastPath fastPath, Router router) {
        this.admission = admission;
        this.framer = framer;
        this.fastPath = fastPath;
        this.router = router;
    }

    /** Runs {@code task} without delay if possible, so that evicted memory is freed before more input is read. */
    static void runOnEventLoop(ChannelHandlerContext context, Runnable task) {
        if (context.executor().inEventLoop()) {
            task.run();
        } else {
            context.executor().execute(task);
        }
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        // With half-closure a disconnect leaves the channel open, so a request stays counted until it is processed.
        context.channel().config().setAutoRead(true).setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
        ServerLimits limits = admission.limits();
        long period = Math.min(
                        limits.idleTimeout().toNanos(), limits.transferTimeout().toNanos())
                / 8;
        timeoutTask = context.executor()
                .scheduleWithFixedDelay(() -> checkTimeout(context), period, period, TimeUnit.NANOSECONDS);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        requireNonNull(timeoutTask).cancel(false);
        abandonRequest();
        releaseRequest();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object decoded) {
        HttpObject message = (HttpObject) decoded;
        try {
            framer.onDecoded(message);
            if (state != State.REJECTED) {
                readMessage(context, message);
            }
        } catch (RuntimeException e) {
            reject(context, Problem.of(e));
            if (message instanceof HttpRequest head) {
                head.headers().clear();
            }
        } finally {
            ReferenceCountUtil.release(message);
        }
        if (state == State.REJECTED
                && (message instanceof LastHttpContent
                        || message.decoderResult().isFailure())) {
            closeAfterWrites(context);
        }
    }

    /** Not propagated: Micronaut gets this event only with a request, from {@link Routing#forward}. */
    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        Request incomplete = request;
        if (state == State.READING && incomplete != null) {
            incomplete
                    .reservation()
                    .markIncomplete(() -> runOnEventLoop(context, () -> evictBody(context, incomplete)));
        }
    }

    private void evictBody(ChannelHandlerContext context, Request evicted) {
        if (state == State.READING && evicted.equals(request)) {
            try {
                evicted.bodyBuffer().discard(RequestBody.createOverloadProblem());
            } catch (Problem problem) {
                reject(context, problem);
            }
        }
    }

    private boolean isBusy() {
        return state == State.PROCESSING || state == State.WRITING;
    }

    private void enterState(State next) {
        state = next;
        stateSinceNanos = System.nanoTime();
    }

    private void readMessage(ChannelHandlerContext context, HttpObject message) {
        if (message.decoderResult().isFailure()) {
            throw toProblem(message.decoderResult().cause());
        }
        if (message instanceof HttpRequest head) {
            request = admission.admit(head);
            closeAfterResponse =
                    !HttpUtil.isKeepAlive(head) || !head.protocolVersion().isKeepAliveDefault();
            enterState(State.READING);
            if (HttpUtil.is100ContinueExpected(head)) {
                context.writeAndFlush(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
            }
        }
        if (message instanceof HttpContent content) {
            Request current = requireNonNull(request);
            current.bodyBuffer().append(content.content());
            if (content instanceof LastHttpContent) {
                current.bodyBuffer().complete();
                current.reservation().markComplete();
                dispatch(context, current);
            }
        }
    }

    /** Omits the decoder's message, which may quote a header that contains a token. */
    private static Problem toProblem(Throwable decoderFailure) {
        return switch (decoderFailure) {
            case TooLongHttpLineException _ -> new Problem(414, "the URL is over 4 KiB; shorten it");
            case TooLongHttpHeaderException _ -> new Problem(431, "the headers are over 32 KiB; send fewer");
            default -> new Problem(400, "the request is not valid HTTP/1.1");
        };
    }

    private void dispatch(ChannelHandlerContext context, Request complete) {
        state = State.PROCESSING;
        framer.pause();
        CompletableFuture<Reply> reply;
        try {
            reply = fastPath.tryHandle(complete);
            if (reply == null) {
                Routing.forward(context, complete, router);
                return;
            }
        } catch (RuntimeException e) {
            reply = CompletableFuture.failedFuture(e);
        }
        reply.whenCompleteAsync(
                (result, failure) -> {
                    Reply response = failure == null ? result : Reply.of(Problem.of(failure));
                    write(context, response.encode(), context.newPromise());
                    context.flush();
                },
                context.executor());
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        Object output = message;
        if (output instanceof FullHttpResponse full
                && request != null
                && !request.reserveResponse(full.content().readableBytes())) {
            full.release();
            output = BackpressureFilter.createOverloadReply().encode();
        }
        if (output instanceof HttpResponse head) {
            enterState(State.WRITING);
            admission.countResponse(head.status().code());
            addStandardHeaders(head);
            closeAfterResponse |= admission.isDraining();
            if (closeAfterResponse) {
                HttpUtil.setKeepAlive(head, false);
            }
        } else {
            // Each chunk of a streamed response restarts the transfer timeout.
            stateSinceNanos = System.nanoTime();
        }
        context.write(
                output, output instanceof LastHttpContent ? promise.unvoid().addListener(writeListener) : promise);
    }

    private static void addStandardHeaders(HttpResponse head) {
        head.headers().set("x-content-type-options", "nosniff").set(HttpHeaderNames.DATE, DateHeader.getCurrentValue());
    }

    private void onResponseWritten(ChannelFuture write) {
        releaseRequest();
        Channel channel = write.channel();
        if (closeAfterResponse || admission.isDraining() || !write.isSuccess()) {
            channel.close();
        } else if (framer.hasBufferedInput()) {
            // Deferred, because Micronaut may still be on the stack for the previous request.
            channel.eventLoop().execute(() -> readNextRequest(channel));
        } else {
            readNextRequest(channel);
        }
    }

    private void readNextRequest(Channel channel) {
        ChannelHandlerContext context = channel.pipeline().context(this);
        if (context == null || closeAfterResponse || admission.isDraining()) {
            channel.close();
            return;
        }
        enterState(State.IDLE);
        framer.resume(channel.pipeline().context(framer));
        channelReadComplete(context);
        if (inputShutdown) {
            onEndOfInput(context);
        }
    }

    /** The decoder references a head until its body ends, so a rejected request's headers must be cleared to free them. */
    private void reject(ChannelHandlerContext context, Problem problem) {
        if (request != null) {
            request.headers().clear();
        }
        releaseRequest();
        enterState(State.REJECTED);
        admission.countResponse(problem.status());
        FullHttpResponse response = Reply.of(problem).encode();
        addStandardHeaders(response);
        HttpUtil.setKeepAlive(response, false);
        context.writeAndFlush(response);
    }

    private void checkTimeout(ChannelHandlerContext context) {
        ServerLimits limits = admission.limits();
        Duration timeout = state == State.IDLE ? limits.idleTimeout() : limits.transferTimeout();
        if (state == State.PROCESSING || System.nanoTime() - stateSinceNanos < timeout.toNanos()) {
            return;
        }
        if (state == State.READING) {
            reject(context, new Problem(408, "the body did not arrive within " + Durations.format(timeout)));
        }
        context.close();
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            inputShutdown = true;
            onEndOfInput(context);
        } else if (event == Signal.DRAIN) {
            abandonRequest();
            if (!isBusy() && state != State.READING) {
                context.close();
            }
        } else if (event instanceof RequestFramer.Event reason) {
            onInputDiscarded(context, reason);
        }
    }

    private void onEndOfInput(ChannelHandlerContext context) {
        abandonRequest();
        if (!isBusy()) {
            context.close();
        }
    }

    /** A client resends the pipelined requests that a closed connection left without a response (RFC 9112, 9.3.2). */
    private void onInputDiscarded(ChannelHandlerContext context, RequestFramer.Event reason) {
        closeAfterResponse = true;
        if (isBusy()) {
            return;
        }
        if (reason == RequestFramer.Event.HEADERS_TOO_LARGE && state != State.REJECTED) {
            reject(
                    context,
                    new Problem(
                            431, "expected at most 4 KiB of URL, 32 KiB of headers and 2 KiB of trailers; send less"));
        } else if (state == State.READING) {
            reject(context, RequestBody.createOverloadProblem());
        }
        context.close();
    }

    /** After a failed read, Netty reports the end of the input by itself. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (!(cause instanceof IOException)) {
            LOG.warn("Closing a connection after {}", cause.getClass().getName());
            context.close();
        }
    }

    private void closeAfterWrites(ChannelHandlerContext context) {
        framer.pause();
        context.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }

    private void abandonRequest() {
        if (request != null) {
            request.abandon();
        }
    }

    private void releaseRequest() {
        if (request != null) {
            request.release();
            request = null;
        }
    }

    @Nullable
    Request currentRequest() {
        return request;
    }
}
