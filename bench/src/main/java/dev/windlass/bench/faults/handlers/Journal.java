package dev.windlass.bench.faults.handlers;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What one process's handlers have seen, as lines of {@code start SERIAL MICROS KIND NUMBER ID} and {@code end SERIAL
 * MICROS ENDING}. Each line is one unbuffered write, so SIGKILL loses none.
 */
public final class Journal {
    /** How a handler ended. */
    public enum Ending {
        SUCCEEDED,
        /** It threw, to fail or to suspend. */
        FAILED,
        STOPPED,
        /** It has no end line, because its process was killed or it is still running. */
        NONE
    }

    private final OutputStream file;
    private final AtomicLong serials = new AtomicLong();

    Journal(String path) throws IOException {
        file = new FileOutputStream(path, true);
    }

    /** The monotonic clock, which all processes of a machine share, and which no fault skews. */
    public static long micros() {
        return System.nanoTime() / 1000;
    }

    long start(Kind kind, long number, String jobId) throws IOException {
        long serial = serials.incrementAndGet();
        write("start " + serial + " " + micros() + " " + kind + " " + number + " " + jobId + "\n");
        return serial;
    }

    void end(long serial, Ending ending) throws IOException {
        write("end " + serial + " " + micros() + " " + ending + "\n");
    }

    private void write(String line) throws IOException {
        file.write(line.getBytes(US_ASCII));
    }
}
