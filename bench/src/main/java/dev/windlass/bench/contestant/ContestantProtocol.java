package dev.windlass.bench.contestant;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.internal.json.Json;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;

/** One JSON request per line of standard input, and one JSON {@link Response} per line of standard output. */
final class ContestantProtocol {
    interface RequestHandler<R> {
        /** Returns the response's value. */
        double handleRequest(R request) throws Exception;
    }

    private ContestantProtocol() {}

    /** Exits the process when standard input closes or the handler throws, although client threads are still alive. */
    static <R> void serveRequests(Class<R> requestType, RequestHandler<R> handler) {
        PrintStream responses = System.out;
        System.setOut(System.err);
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        try {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                R request = Json.mapper().readValue(line, requestType);
                long startNanos = System.nanoTime();
                double value = handler.handleRequest(request);
                responses.println(Json.text(new Response(getSecondsSince(startNanos), value)));
            }
        } catch (Exception e) {
            System.getLogger("contestant").log(System.Logger.Level.ERROR, "the request failed", e);
            System.exit(1);
        }
        System.exit(0);
    }

    static double getSecondsSince(long startNanos) {
        return (System.nanoTime() - startNanos) / 1e9;
    }
}
