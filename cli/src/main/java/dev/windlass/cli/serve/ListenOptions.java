package dev.windlass.cli.serve;

import dev.windlass.api.server.BasePath;
import dev.windlass.cli.output.Terminal;
import dev.windlass.internal.json.Validation;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the API listens, and whom it lets in. */
final class ListenOptions {
    @Option(
            names = "--host",
            paramLabel = "HOST",
            description = "Beyond loopback it needs WINDLASS_TOKENS. Default: WINDLASS_HTTP_HOST, or 127.0.0.1.")
    @Nullable
    String host;

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "0 takes a free one. Default: WINDLASS_HTTP_PORT, or 8080.")
    @Nullable
    Integer port;

    @Option(
            names = "--base-path",
            paramLabel = "PATH",
            description = "Serves under a prefix, such as /jobs. Default: WINDLASS_HTTP_BASE_PATH, or none.")
    @Nullable
    String basePath;

    private final Terminal terminal;

    ListenOptions(Terminal terminal) {
        this.terminal = terminal;
    }

    String host() {
        return host != null ? host : terminal.variable("WINDLASS_HTTP_HOST").orElse("127.0.0.1");
    }

    int port() {
        return Validation.range(
                "--port",
                port != null ? port : terminal.number("WINDLASS_HTTP_PORT").orElse(8080),
                0,
                65_535);
    }

    String basePath() {
        return BasePath.parse(
                        basePath != null
                                ? basePath
                                : terminal.variable("WINDLASS_HTTP_BASE_PATH").orElse(""))
                .value();
    }

    String tokens() {
        return terminal.variable("WINDLASS_TOKENS").orElse("");
    }

    String url(int boundPort) {
        return "http://" + (host().contains(":") && !host().startsWith("[") ? "[" + host() + "]" : host()) + ":"
                + boundPort + basePath();
    }
}
