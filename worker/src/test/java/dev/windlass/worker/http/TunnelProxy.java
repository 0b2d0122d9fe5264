package dev.windlass.worker.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A loopback proxy that connects every CONNECT request to one loopback port, whatever its target. */
final class TunnelProxy implements AutoCloseable {
    final List<String> requestLines = new CopyOnWriteArrayList<>();

    private final ServerSocket listener = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

    TunnelProxy(int targetPort) throws IOException {
        threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                threads.submit(() -> runTunnel(client, targetPort));
            }
        });
    }

    InetSocketAddress getAddress() {
        return InetSocketAddress.createUnresolved("proxy.test", listener.getLocalPort());
    }

    private long runTunnel(Socket client, int targetPort) throws IOException {
        try (client;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), targetPort)) {
            var reader = new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII));
            requestLines.add(
                    reader.lines().takeWhile(line -> !line.isEmpty()).toList().getFirst());
            client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(US_ASCII));
            threads.submit(() -> server.getInputStream().transferTo(client.getOutputStream()));
            return client.getInputStream().transferTo(server.getOutputStream());
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}
