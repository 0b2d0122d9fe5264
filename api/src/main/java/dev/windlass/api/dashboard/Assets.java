package dev.windlass.api.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.windlass.api.problem.Problem;
import dev.windlass.api.server.Reply;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.util.Ids;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The scripts, styles and icon. Their path holds a digest of them all, so a browser may keep them for good. */
@Controller("/assets")
public final class Assets {
    private static final String WEBJARS = "/META-INF/resources/webjars/";
    private static final String HTMX = WEBJARS + "htmx.org/2.0.11/dist/";
    private static final String UPLOT = WEBJARS + "uplot/1.6.30/dist/";
    private static final Map<String, Reply> FILES = Map.of(
            "dashboard.js",
            joined(
                    "text/javascript",
                    HTMX + "htmx.min.js",
                    UPLOT + "uPlot.iife.min.js",
                    "common.js",
                    "page.js",
                    "refresh.js",
                    "forms.js",
                    "charts.js"),
            "dashboard.css",
            joined("text/css", UPLOT + "uPlot.min.css", "frame.css", "controls.css", "content.css", "workflows.css"),
            "icon.svg",
            joined("image/svg+xml", "icon.svg"));
    private static final String VERSION =
            Ids.digest(new TreeMap<>(FILES).values().stream().map(Reply::body).toArray(byte[][]::new));

    public static String getPath(String name) {
        return "/assets/" + PageUrl.encode(VERSION) + "/" + name;
    }

    /** During a rollout a page can come from another release, and its files must not be kept under that one's name. */
    @Get("/{version}/{name}")
    HttpResponse<byte[]> file(String version, String name) {
        Reply file = FILES.get(name);
        if (file == null) {
            throw new Problem(404, "there is no file " + Strings.quote(name));
        }
        return file.response()
                .header("cache-control", version.equals(VERSION) ? "max-age=31536000, immutable" : "no-store");
    }

    private static Reply joined(String type, String... resources) {
        String text = Stream.of(resources).map(Assets::read).collect(Collectors.joining("\n"));
        return new Reply(200, type + "; charset=utf-8", text.getBytes(UTF_8), Map.of());
    }

    private static String read(String resource) {
        try (InputStream file = requireNonNull(Assets.class.getResourceAsStream(resource), resource)) {
            return new String(file.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
