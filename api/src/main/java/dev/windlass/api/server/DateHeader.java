package dev.windlass.api.server;

import io.netty.util.AsciiString;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The value of the {@code Date} header (RFC 9110, 6.6.1), formatted at most once a second. */
final class DateHeader {
    /** Unlike the JDK's RFC 1123 formatter, this always writes two digits for the day, as HTTP requires. */
    private static final DateTimeFormatter FORMAT = DateTimeFormatter.ofPattern(
                    "EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
            .withZone(ZoneOffset.UTC);

    private record Cached(long epochSecond, AsciiString value) {}

    private static volatile Cached cached = new Cached(0, AsciiString.EMPTY_STRING);

    private DateHeader() {}

    static AsciiString getCurrentValue() {
        long epochSecond = System.currentTimeMillis() / 1000;
        Cached current = cached;
        if (current.epochSecond() != epochSecond) {
            current = new Cached(epochSecond, AsciiString.of(FORMAT.format(Instant.ofEpochSecond(epochSecond))));
            cached = current;
        }
        return current.value();
    }
}
