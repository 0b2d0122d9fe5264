package dev.windlass.bench;

import dev.windlass.bench.contestant.Request;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Enqueues over HTTP with wrk, on 64 connections. */
final class HttpLoad implements Trial {
    private static final Pattern RATE = Pattern.compile("Requests/sec:\\s+([\\d.]+)");

    private final Map<Contestant, String> urls = new HashMap<>();

    private final Settings settings;

    HttpLoad(Settings settings) {
        this.settings = settings;
    }

    @Override
    public Result run(Contestant contestant, int seconds) {
        return new Result(wrk(urls.computeIfAbsent(contestant, this::serveAndWarmUp), seconds), 0);
    }

    private String serveAndWarmUp(Contestant contestant) {
        String url = "http://127.0.0.1:"
                + (int) contestant
                        .send(Request.STANDARD.withOperation(Request.Operation.SERVE, 0))
                        .value() + "/v1/queues/bench/jobs";
        wrk(url, (int) Math.max(
                1, contestant.library() == Library.WINDLASS ? settings.jvmWarmUpSeconds() : settings.warmUpSeconds()));
        contestant.clearBackend();
        return url;
    }

    private static double wrk(String url, int seconds) {
        String report = Commands.output(
                List.of("wrk", "-t1", "-c64", "-d" + seconds + "s", "-s", "bench/peers/post.lua", url), Map.of());
        Matcher rate = RATE.matcher(report);
        if (report.contains("Non-2xx") || !rate.find()) {
            throw new IllegalStateException("not every request was accepted:\n" + report);
        }
        return Double.parseDouble(rate.group(1));
    }
}
