package dev.windlass.bench.faults;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.OptionalInt;
import java.util.function.Supplier;

/** One loopback address for the APIs, whose ports change when they restart. It forwards each connection to one of them. */
final class LoadBalancer implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

    private final ServerSocket listener = new ServerSocket(0, 128, LOOPBACK);
    private final Supplier<OptionalInt> portChooser;

    LoadBalancer(Supplier<OptionalInt> portChooser) throws IOException {
        this.portChooser = portChooser;
        Thread.startVirtualThread(this::acceptConnections);
    }

    String url() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    private void acceptConnections() {
        try {
            while (true) {
                Socket client = listener.accept();
                Thread.startVirtualThread(() -> forwardConnection(client));
            }
        } catch (IOException _) {
            // The listener was closed.
        }
    }

    private void forwardConnection(Socket client) {
        OptionalInt port = portChooser.get();
        try (client) {
            if (port.isPresent()) {
                try (Socket api = new Socket(LOOPBACK, port.getAsInt())) {
                    Thread.startVirtualThread(() -> copyUntilEnd(client, api));
                    copyUntilEnd(api, client);
                }
            }
        } catch (IOException _) {
            // The API was killed. The client sees its connection close, and retries.
        }
    }

    /** Passes a half-close on, since a pull worker ends a long poll that way. */
    private static void copyUntilEnd(Socket source, Socket target) {
        try {
            target.setTcpNoDelay(true);
            try {
                source.getInputStream().transferTo(target.getOutputStream());
            } finally {
                target.shutdownOutput();
            }
        } catch (IOException _) {
            // One side has gone, and forwardConnection closes both.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
