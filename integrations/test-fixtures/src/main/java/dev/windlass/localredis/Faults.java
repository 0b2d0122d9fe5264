package dev.windlass.localredis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a proxy has been told to do to its connections. */
final class Faults {
    volatile long delayNanos;
    volatile boolean blackHole;
    volatile @Nullable UnaryOperator<String> requestRewriter;
    volatile @Nullable UnaryOperator<String> replyRewriter;
    private final Deque<Drop> drops = new ConcurrentLinkedDeque<>();

    /** A reply to lose. {@code bytes} has one character for each byte of the text to look for. */
    record Drop(String bytes, CompletableFuture<Void> done) {}

    static byte[] rewriteFrame(byte[] frame, @Nullable UnaryOperator<String> rewriter) {
        return rewriter == null
                ? frame
                : rewriter.apply(new String(frame, ISO_8859_1)).getBytes(ISO_8859_1);
    }

    CompletableFuture<Void> dropNextReplyTo(String text) {
        var drop = new Drop(new String(text.getBytes(UTF_8), ISO_8859_1), new CompletableFuture<>());
        drops.add(drop);
        return drop.done();
    }

    @Nullable
    Drop takeDropFor(byte[] request) {
        if (drops.isEmpty()) {
            return null;
        }
        String bytes = new String(request, ISO_8859_1);
        return List.copyOf(drops).stream()
                .filter(drop -> bytes.contains(drop.bytes()) && drops.remove(drop))
                .findFirst()
                .orElse(null);
    }

    void putBack(Drop drop) {
        drops.addFirst(drop);
    }
}
