package dev.windlass.localredis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The little of the Redis protocol that running a server needs. */
final class Resp {
    private Resp() {}

    /** Sends commands on a new connection, and returns the values in the last reply. An error reply throws. */
    static List<String> call(String host, int port, int timeoutMillis, List<List<String>> commands) throws IOException {
        try (var socket = new Socket()) {
            socket.connect(new InetSocketAddress(host, port), timeoutMillis);
            socket.setSoTimeout(timeoutMillis);
            var in = new BufferedInputStream(socket.getInputStream());
            var values = new ArrayList<String>();
            for (var command : commands) {
                socket.getOutputStream().write(encode(command));
                values.clear();
                var frame = new ByteArrayOutputStream();
                read(in, frame, value -> values.add(new String(value, UTF_8)));
                if (frame.toByteArray()[0] == '-') {
                    throw new ErrorReplyException(values.get(0));
                }
            }
            return values;
        }
    }

    static byte[] encode(List<String> command) {
        var text = new StringBuilder("*" + command.size() + "\r\n");
        command.forEach(word -> text.append("$" + word.getBytes(UTF_8).length + "\r\n" + word + "\r\n"));
        return text.toString().getBytes(UTF_8);
    }

    /** The bytes of the next whole request or reply, in RESP2 or RESP3. */
    static byte[] readFrame(InputStream in) throws IOException {
        var frame = new ByteArrayOutputStream();
        read(in, frame, value -> {});
        return frame.toByteArray();
    }

    private static void read(InputStream in, ByteArrayOutputStream frame, Consumer<byte[]> values) throws IOException {
        var line = new ByteArrayOutputStream();
        int type = next(in, frame);
        for (int b = type; b != '\n'; ) {
            b = next(in, frame);
            if (b != '\r' && b != '\n') {
                line.write(b);
            }
        }
        switch (type) {
            case '$', '=', '!' -> {
                int length = length(line);
                values.accept(length < 0 ? new byte[0] : readBulk(in, frame, length));
            }
            case '*', '~', '>', '%' -> {
                for (int left = length(line) * (type == '%' ? 2 : 1); left > 0; left--) {
                    read(in, frame, values);
                }
            }
            default -> values.accept(line.toByteArray());
        }
    }

    private static byte[] readBulk(InputStream in, ByteArrayOutputStream frame, int length) throws IOException {
        byte[] bulk = in.readNBytes(length);
        frame.writeBytes(bulk);
        next(in, frame);
        next(in, frame);
        return bulk;
    }

    private static int length(ByteArrayOutputStream line) throws IOException {
        try {
            return Integer.parseInt(line.toString(UTF_8));
        } catch (NumberFormatException e) {
            throw new IOException("the peer does not speak the Redis protocol", e);
        }
    }

    private static int next(InputStream in, ByteArrayOutputStream frame) throws IOException {
        int b = in.read();
        if (b < 0) {
            throw new EOFException("the connection was closed");
        }
        frame.write(b);
        return b;
    }
}
