package dev.windlass.api.server;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import org.jspecify.annotations.Nullable;

/**
 * Passes input to the HTTP decoder one request at a time, and each head only when it is complete.
 *
 * <p>Decoded headers occupy up to 50 times their wire size, and the decoder has only per-connection limits. So incomplete
 * heads and pipelined requests stay here as bytes, and count against a server-wide {@link MemoryBudget}. Runs on the
 * connection's event loop.
 */
final class RequestFramer extends ChannelDuplexHandler {
    /** Exceeds the decoder's limits of 4 KiB for the request line and 32 KiB for headers together. */
    private static final int MAX_HEAD_BYTES = ServerLimits.MAX_HEADER_BYTES + (8 << 10);

    /** Reading stops when this much pipelined input waits behind a request in progress. */
    private static final int MAX_PIPELINED_BYTES = 16 << 10;

    private static final long CHUNKED = -1;

    /** The user events that the framer sends to {@link ConnectionHandler}. After either one it discards all input. */
    enum Event {
        HEADERS_TOO_LARGE,
        EVICTED
    }

    private final MemoryBudget budget;
    private MemoryBudget.@Nullable Reservation reservation;
    private ByteBuf buffer = Unpooled.EMPTY_BUFFER;

    /** The bytes left in the current body: 0 if a head is next, or {@link #CHUNKED}. */
    private long remainingBodyBytes;

    /** The decoder's line buffer grows to the longest line, and never shrinks. */
    private int largestHeadBytes;

    /** The estimated heap size of the chunk headers and trailers since the last body content. */
    private int chunkMetadataBytes;

    private boolean paused;
    private boolean discarding;

    RequestFramer(MemoryBudget budget) {
        this.budget = budget;
    }

    /** Must be called with every message that the decoder emits, to track the message boundaries. */
    void onDecoded(HttpObject message) {
        if (message instanceof HttpRequest head && head.decoderResult().isSuccess()) {
            remainingBodyBytes =
                    HttpUtil.isTransferEncodingChunked(head) ? CHUNKED : HttpUtil.getContentLength(head, 0L);
        }
        if (message instanceof LastHttpContent) {
            remainingBodyBytes = 0;
        }

        chunkMetadataBytes = 0;
    }

    void pause() {
        paused = true;
    }

    void resume(ChannelHandlerContext context) {
        paused = false;
        forwardInput(context);
    }

    boolean hasBufferedInput() {
        return buffer.isReadable();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf input = (ByteBuf) message;
        if (discarding) {
            input.release();
            return;
        }
        buffer = buffer.isReadable() ? Unpooled.wrappedBuffer(buffer, input) : input;
        forwardInput(context);
    }

    private void forwardInput(ChannelHandlerContext context) {
        while (!paused && buffer.isReadable() && !hasOversizedChunkMetadata()) {
            int length = consumeFrame();
            if (length == 0) {
                break;
            }
            context.fireChannelRead(buffer.readRetainedSlice(length));
        }
        if (hasOversizedChunkMetadata() || (!paused && buffer.readableBytes() >= MAX_HEAD_BYTES)) {
            discardInput(context, Event.HEADERS_TOO_LARGE);
            return;
        }
        // The copy frees the pooled read buffer, which is direct memory and can be much larger than the remaining
        // input.
        ByteBuf source = buffer;
        buffer = source.isReadable() ? Unpooled.wrappedBuffer(ByteBufUtil.getBytes(source)) : Unpooled.EMPTY_BUFFER;
        source.release();
        // Reading continues below the limit, so that a disconnect is detected while a request is in progress.
        context.channel().config().setAutoRead(!paused || buffer.readableBytes() < MAX_PIPELINED_BYTES);
        updateReservation(context);
    }

    /** No route reads trailers, so they get no more memory than an uncounted head. */
    private boolean hasOversizedChunkMetadata() {
        return chunkMetadataBytes > ServerLimits.SMALL_HEAD_BYTES;
    }

    /** Returns the length of the next frame (a head, body content or a line of a chunked body), or 0 if it is incomplete. */
    private int consumeFrame() {
        if (remainingBodyBytes > 0) {
            int length = (int) Math.min(remainingBodyBytes, buffer.readableBytes());
            remainingBodyBytes -= length;
            return length;
        }
        if (remainingBodyBytes == CHUNKED) {
            int lineLength = buffer.bytesBefore((byte) '\n') + 1;
            int length = lineLength == 0 ? buffer.readableBytes() : lineLength;
            chunkMetadataBytes += length + (lineLength == 0 ? 0 : ServerLimits.HEADER_OVERHEAD_BYTES);
            return length;
        }
        int length = findHeadLength();
        largestHeadBytes = Math.max(largestHeadBytes, length);
        return length;
    }

    private int findHeadLength() {
        int start = buffer.readerIndex();
        int end = start + Math.min(buffer.readableBytes(), MAX_HEAD_BYTES);
        for (int lineStart = start; lineStart < end; ) {
            int lineFeed = buffer.indexOf(lineStart, end, (byte) '\n');
            if (lineFeed < 0) {
                break;
            }
            if (lineFeed == lineStart || (lineFeed == lineStart + 1 && buffer.getByte(lineStart) == '\r')) {
                return lineFeed + 1 - start;
            }
            lineStart = lineFeed + 1;
        }
        return 0;
    }

    private void updateReservation(ChannelHandlerContext context) {

        int bytes = buffer.readableBytes() + (largestHeadBytes > ServerLimits.SMALL_HEAD_BYTES ? largestHeadBytes : 0);
        if (bytes == 0 || discarding || context.isRemoved()) {
            releaseReservation();
            return;
        }
        MemoryBudget.Reservation current = reservation == null ? budget.createReservation() : reservation;
        reservation = current;
        if (current.tryGrow(bytes, bytes)) {
            current.markIncomplete(
                    () -> ConnectionHandler.runOnEventLoop(context, () -> discardInput(context, Event.EVICTED)));
        } else {
            discardInput(context, Event.EVICTED);
        }
    }

    private void discardInput(ChannelHandlerContext context, Event reason) {
        discarding = true;
        releaseBuffer();
        context.fireUserEventTriggered(reason);
    }

    /** Micronaut requests a read after every message, which would override {@code autoRead}. */
    @Override
    public void read(ChannelHandlerContext context) {
        if (context.channel().config().isAutoRead()) {
            context.read();
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        releaseBuffer();
    }

    private void releaseBuffer() {
        buffer.release();
        buffer = Unpooled.EMPTY_BUFFER;
        releaseReservation();
    }

    private void releaseReservation() {
        if (reservation != null) {
            reservation.release();
            reservation = null;
        }
    }
}
