package dev.windlass.localredis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.windlass.localredis.Faults.Drop;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** One client's connection through a {@link FaultyProxy}. */
final class ProxiedConnection {
    /** Sent just ahead of a request whose reply is to be lost; its echo marks that reply's place in a pipeline. */
    private static final String MARKER = UUID.randomUUID().toString();

    private final Socket client;
    private final Socket server = new Socket();
    private final Faults faults;
    private final Consumer<ProxiedConnection> onClose;
    private final Direction requests;
    private final Direction replies;
    private final Queue<Drop> drops = new ConcurrentLinkedQueue<>();
    private volatile boolean silent;
    private boolean nextReplyIsMarked;

    ProxiedConnection(Socket client, Faults faults, Consumer<ProxiedConnection> onClose) {
        this.client = client;
        this.faults = faults;
        this.onClose = onClose;
        this.requests = new Direction(client, server);
        this.replies = new Direction(server, client);
    }

    static void spawn(Runnable work) {
        var thread = new Thread(work, "faulty-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    void open(InetSocketAddress target) {
        if (silent) {
            return;
        }
        try {
            server.connect(target, 5_000);
            requests.start(frame -> onRequest(Faults.rewriteFrame(frame, faults.requestRewriter)));
            replies.start(frame -> onReply(Faults.rewriteFrame(frame, faults.replyRewriter)));
        } catch (IOException unreachable) {
            reset();
        }
    }

    void silence() {
        silent = true;
    }

    void reset() {
        close(true);
    }

    private void onRequest(byte[] request) {
        Drop drop = faults.takeDropFor(request);
        if (drop != null) {
            drops.add(drop);
            requests.send(Resp.encode(List.of("PING", MARKER)));
        }
        requests.send(request);
    }

    private void onReply(byte[] reply) {
        if (drops.isEmpty()) {
            replies.send(reply);
            return;
        }
        String text = new String(reply, ISO_8859_1);
        if (text.contains(MARKER)) {
            nextReplyIsMarked = true;
            return;
        }
        Drop drop = nextReplyIsMarked ? drops.poll() : null;
        nextReplyIsMarked = false;
        if (drop == null) {
            replies.send(reply);
        } else if (text.startsWith("-NOSCRIPT")) {
            faults.putBack(drop);
            replies.send(reply);
        } else {
            reset();
            drop.done().complete(null);
        }
    }

    private synchronized void close(boolean abruptly) {
        for (Socket socket : List.of(client, server)) {
            try (socket) {
                socket.setSoLinger(abruptly, 0);
            } catch (IOException alreadyClosed) {
                // Either side, or the proxy, may have come first.
            }
        }
        requests.end();
        replies.end();
        for (Drop unmet = drops.poll(); unmet != null; unmet = drops.poll()) {
            faults.putBack(unmet);
        }
        onClose.accept(this);
    }

    /** An empty frame marks the end of the stream. */
    private record Frame(byte[] bytes, long due) {}

    /** Reads and writes on separate threads, so that a delayed frame does not hold up those behind it. */
    private final class Direction {
        private final Socket from;
        private final Socket to;
        private final BlockingQueue<Frame> underWay = new LinkedBlockingQueue<>();

        Direction(Socket from, Socket to) {
            this.from = from;
            this.to = to;
        }

        void start(Consumer<byte[]> onFrame) throws IOException {
            to.setTcpNoDelay(true);
            spawn(() -> read(onFrame));
            spawn(this::write);
        }

        void send(byte[] bytes) {
            underWay.add(new Frame(bytes, System.nanoTime() + faults.delayNanos));
        }

        void end() {
            send(new byte[0]);
        }

        private void read(Consumer<byte[]> onFrame) {
            try {
                var in = new BufferedInputStream(from.getInputStream(), 65_536);
                for (byte[] frame = Resp.readFrame(in); !silent && !from.isClosed(); frame = Resp.readFrame(in)) {
                    onFrame.accept(frame);
                }
            } catch (IOException ended) {
                // The writer passes the end on, after what is still under way.
            }
            end();
        }

        private void write() {
            try {
                var out = new BufferedOutputStream(to.getOutputStream(), 65_536);
                for (Frame frame = underWay.take(); frame.bytes().length > 0; frame = underWay.take()) {
                    while (frame.due() - System.nanoTime() > 0) {
                        out.flush();
                        LockSupport.parkNanos(frame.due() - System.nanoTime());
                    }
                    if (silent) {
                        return;
                    }
                    out.write(frame.bytes());
                    if (underWay.isEmpty()) {
                        out.flush();
                    }
                }
                out.flush();
            } catch (IOException | InterruptedException ended) {
                // Both sides are closed below.
            }
            if (!silent) {
                close(false);
            }
        }
    }
}
