package dev.windlass.worker.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A loopback server that answers each request with exactly the bytes that a test gives, however wrong they are. */
final class Service implements AutoCloseable {
    /** At the end of an answer, closes the connection. */
    static final String HANG_UP = "<hang up>";

    /** At the start of a response, sends each character as one byte. */
    static final String BINARY = "<binary>";

    record Request(int connection, String line, Map<String, String> headers, String body) {}

    final List<Request> requests = new CopyOnWriteArrayList<>();
    final AtomicInteger closed = new AtomicInteger();

    private final ServerSocket listener;
    private final Function<Request, String> answers;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    Service(Function<Request, String> answers) throws IOException {
        this(new ServerSocket(0, 200, InetAddress.getLoopbackAddress()), answers);
    }

    Service(ServerSocket listener, Function<Request, String> answers) {
        this.listener = listener;
        this.answers = answers;
        threads.submit(() -> {
            for (int count = 1; ; count++) {
                Socket socket = listener.accept();
                int connection = count;
                threads.submit(() -> serve(socket, connection));
            }
        });
    }

    static String answer(int status, String body, String... headers) {
        String extra = Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining());
        return "HTTP/1.1 " + status + " Whatever\r\n" + extra + "Content-Length: " + body.length() + "\r\n\r\n" + body;
    }

    int port() {
        return listener.getLocalPort();
    }

    Endpoint endpoint() {
        return Endpoint.of("http://127.0.0.1:" + port() + "/jobs");
    }

    private Void serve(Socket socket, int connection) throws IOException {
        try (socket) {
            var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
                for (String header = in.readLine(); !header.isEmpty(); header = in.readLine()) {
                    headers.put(header.split(": ", 2)[0], header.split(": ", 2)[1]);
                }
                byte[] body = new byte[Integer.parseInt(headers.getOrDefault("Content-Length", "0"))];
                for (int i = 0; i < body.length; i++) {
                    body[i] = (byte) in.read();
                }
                Request request = new Request(connection, line, headers, new String(body, UTF_8));
                requests.add(request);
                String answer = answers.apply(request);
                socket.getOutputStream()
                        .write(answer.replace(HANG_UP, "")
                                .replace(BINARY, "")
                                .getBytes(answer.startsWith(BINARY) ? ISO_8859_1 : UTF_8));
                if (answer.endsWith(HANG_UP)) {
                    break;
                }
            }
        } finally {
            closed.incrementAndGet();
        }
        return null;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}
