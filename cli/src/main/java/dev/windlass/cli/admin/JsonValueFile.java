package dev.windlass.cli.admin;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.TooLargeException;
import dev.windlass.internal.text.Strings;
import dev.windlass.job.NewJob;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;

/**
 * The values of a JSON Lines file, or the elements of a file that is one JSON array, byte for byte and in bounded memory.
 * It reads from a temporary copy, so every pass sees the same input, even from a pipe or a file that is still growing.
 */
final class JsonValueFile implements AutoCloseable {
    private static final int MAX_VALUE_BYTES = NewJob.MAX_PAYLOAD_BYTES + (1 << 16);
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(MAX_VALUE_BYTES)
                    .maxNameLength(MAX_VALUE_BYTES)
                    .build())
            .build();

    /** One pass over the values. */
    interface Cursor {
        /** Returns the next value, or null at the end. A line is not yet validated as JSON. */
        byte @Nullable [] readNext() throws IOException;

        /** The 1-based line number or element number of the value that was read last. */
        long getPosition();
    }

    private final FileChannel copy = FileChannel.open(
            Files.createTempFile("windlass-", ".jobs"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    private final boolean array;

    JsonValueFile(InputStream input) throws IOException {
        try (input) {
            input.transferTo(Channels.newOutputStream(copy));
            array = detectArray();
        } catch (IOException | RuntimeException e) {
            copy.close();
            throw e;
        }
    }

    boolean isArray() {
        return array;
    }

    /** Names a {@link Cursor#getPosition} for a message. */
    String describePosition(long position) {
        return (array ? "element " : "line ") + position;
    }

    /** Starts a pass, which ends the previous pass. */
    Cursor openCursor() throws IOException {
        return array ? new ElementCursor(openParser()) : new LineCursor(new Lines(openStream(), MAX_VALUE_BYTES));
    }

    @Override
    public void close() throws IOException {
        copy.close();
    }

    /** A file with further values after an array is JSON Lines whose first payload is an array. */
    private boolean detectArray() throws IOException {
        boolean startsWithArray = false;
        try (JsonParser parser = openParser()) {
            // The byte offset is negative for UTF-16 and UTF-32, which the validation of the first line reports.
            if (parser.nextToken() != JsonToken.START_ARRAY
                    || parser.currentTokenLocation().getByteOffset() < 0) {
                return false;
            }
            startsWithArray = true;
            parser.skipChildren();
            startsWithArray = false;
            return parser.nextToken() == null;
        } catch (JacksonException e) {
            if (startsWithArray) {
                throw new InvalidInputException(
                        e.getLocation() == null ? "" : "line " + e.getLocation().getLineNr(),
                        "not a valid JSON array: " + Strings.shorten(e.getOriginalMessage(), 200)
                                + ". Nothing was enqueued");
            }
            return false;
        }
    }

    private InputStream openStream() throws IOException {
        return Channels.newInputStream(copy.position(0));
    }

    private JsonParser openParser() throws IOException {
        return FACTORY.createParser(ObjectReadContext.empty(), openStream());
    }

    private record LineCursor(Lines lines) implements Cursor {
        @Override
        public byte @Nullable [] readNext() throws IOException {
            byte[] line = lines.next();
            while (line != null && isBlank(line)) {
                line = lines.next();
            }
            return line;
        }

        @Override
        public long getPosition() {
            return lines.number();
        }

        /** Ignores a byte-order mark, which concatenated files also have on later lines. */
        private static boolean isBlank(byte[] line) {
            boolean hasBom =
                    line.length >= 3 && line[0] == (byte) 0xEF && line[1] == (byte) 0xBB && line[2] == (byte) 0xBF;
            for (int index = hasBom ? 3 : 0; index < line.length; index++) {
                if (line[index] != ' ' && line[index] != '\t') {
                    return false;
                }
            }
            return true;
        }
    }

    private final class ElementCursor implements Cursor {
        private final JsonParser parser;
        private long position;

        ElementCursor(JsonParser parser) {
            this.parser = parser;
            parser.nextToken();
        }

        @Override
        public byte @Nullable [] readNext() throws IOException {
            JsonToken token = parser.nextToken();
            if (token == null || token == JsonToken.END_ARRAY) {
                return null;
            }
            position++;
            long startOffset = parser.currentTokenLocation().getByteOffset();
            try {
                parser.skipChildren().finishToken();
            } catch (JacksonException e) {
                throw new InvalidInputException("", "not valid JSON: " + Strings.shorten(e.getOriginalMessage(), 200));
            }
            long byteCount = parser.currentLocation().getByteOffset() - startOffset;
            if (byteCount > MAX_VALUE_BYTES) {
                throw new TooLargeException("", "is " + byteCount + " bytes, over the limit of 1 MiB");
            }
            ByteBuffer element = ByteBuffer.allocate((int) byteCount);
            while (element.hasRemaining()) {
                copy.read(element, startOffset + element.position());
            }
            return element.array();
        }

        @Override
        public long getPosition() {
            return position;
        }
    }
}
