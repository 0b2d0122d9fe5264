package dev.windlass.worker.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.worker.internal.external.BoundedOutputBuffer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Feeds a program and collects what it prints. It reads only what has arrived, since a read that waits cannot be given up,
 * and a child left in the background may hold a pipe open for ever.
 */
final class Pipes {
    /** What any pipe takes without waiting for a reader. */
    private static final int SMALL_INPUT = 4096;

    private static final int ERROR_BYTES = 16 * 1024;
    private static final long SHORTEST_PAUSE_NANOS = 50_000;
    private static final long LONGEST_PAUSE_NANOS = 50_000_000;

    private final Process process;
    private final byte[] buffer = new byte[64 * 1024];
    private final BoundedOutputBuffer output = new BoundedOutputBuffer();
    private byte[] errorEnd = {};

    Pipes(Process process) {
        this.process = process;
    }

    /** Returns the program's exit code. */
    int run(byte[] input) throws IOException, InterruptedException {
        if (input.length <= SMALL_INPUT) {
            feed(input);
        } else {
            Thread feeder = new Thread(() -> feed(input), "windlass-command-input");
            feeder.setDaemon(true);
            feeder.start();
        }
        long pause = SHORTEST_PAUSE_NANOS;
        while (!process.waitFor(pause, TimeUnit.NANOSECONDS)) {
            boolean arrived = collect();
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            pause = arrived ? 0 : Math.min(Math.max(2 * pause, SHORTEST_PAUSE_NANOS), LONGEST_PAUSE_NANOS);
        }
        collect();
        return process.exitValue();
    }

    BoundedOutputBuffer output() {
        return output;
    }

    String endOfErrors() {
        return new String(errorEnd, UTF_8);
    }

    private void feed(byte[] input) {
        try (OutputStream pipe = process.getOutputStream()) {
            pipe.write(input);
        } catch (IOException unread) {
            // A program need not read its payload. Its exit code says how it went.
        }
    }

    private boolean collect() throws IOException {
        boolean printed = take(process.getInputStream(), output::append);
        boolean complained = take(process.getErrorStream(), this::keepEnd);
        return printed || complained;
    }

    private boolean take(InputStream pipe, Consumer<ByteBuffer> sink) throws IOException {
        int arrived = pipe.available();
        for (int left = arrived; left > 0; left -= buffer.length) {
            sink.accept(ByteBuffer.wrap(buffer, 0, pipe.readNBytes(buffer, 0, Math.min(left, buffer.length))));
        }
        return arrived > 0;
    }

    private void keepEnd(ByteBuffer more) {
        byte[] both = ByteBuffer.allocate(errorEnd.length + more.remaining())
                .put(errorEnd)
                .put(more)
                .array();
        errorEnd = Arrays.copyOfRange(both, Math.max(0, both.length - ERROR_BYTES), both.length);
    }
}
