package dev.windlass.bench.soak;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Locale;

/** One connection to a role. Unlike a real HTTP client, it can stop half-way, or leave its reply unread. */
final class Client implements AutoCloseable {
    /** The status of a request that got no reply. */
    static final int NO_REPLY = 0;

    record Reply(int status, String body) {}

    private final Socket socket;
    private final InputStream input;

    Client(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout(60_000);
        socket.setTcpNoDelay(true);
        input = new BufferedInputStream(socket.getInputStream(), 512);
    }

    /** The status of one call, on a connection of its own. */
    static int once(int port, String path, String body) {
        try (Client client = new Client(port)) {
            return client.call(path, body).status();
        } catch (IOException e) {
            return NO_REPLY;
        }
    }

    /** The head of a POST, or of a GET if there is no body. */
    static String head(String path, int length) {
        return (length == 0 ? "GET " : "POST ") + path + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + length
                + "\r\n\r\n";
    }

    /** A whole request, whose body is ASCII. */
    static byte[] request(String path, String body) {
        return (head(path, body.length()) + body).getBytes(US_ASCII);
    }

    Reply call(String path, String body) throws IOException {
        send(request(path, body));
        return receive();
    }

    void send(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    Reply receive() throws IOException {
        int status = Integer.parseInt(line().substring("HTTP/1.1 ".length(), "HTTP/1.1 200".length()));
        int length = 0;
        for (String header = line(); !header.isEmpty(); header = line()) {
            if (header.toLowerCase(Locale.ROOT).startsWith("content-length:")) {
                length = Integer.parseInt(
                        header.substring(header.indexOf(':') + 1).strip());
            }
        }
        return new Reply(status, new String(input.readNBytes(length), UTF_8));
    }

    private String line() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = input.read(); next != '\n'; next = input.read()) {
            if (next < 0) {
                throw new EOFException("the connection was closed");
            }
            line.write(next);
        }
        return line.toString(US_ASCII).strip();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
