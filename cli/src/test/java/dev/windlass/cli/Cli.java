package dev.windlass.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.cli.output.Terminal;
import dev.windlass.internal.json.Json;
import dev.windlass.localredis.TestRedis;
import dev.windlass.testing.Namespace;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Runs the command in this process, with only the environment and the input that a test gives it. */
public record Cli(Map<String, String> environment, byte[] input, boolean interactive) {
    /** With no Redis named, for the commands that need none. */
    public static final Cli BARE = new Cli(Map.of(), new byte[0], false);

    /** On the tests' Redis. */
    public static Cli on(Namespace namespace) {
        return BARE.env("WINDLASS_REDIS", TestRedis.url()).env("WINDLASS_NAMESPACE", namespace.name());
    }

    public Cli env(String name, String value) {
        Map<String, String> more = new HashMap<>(environment);
        more.put(name, value);
        return new Cli(more, input, interactive);
    }

    public Cli stdin(String text) {
        return new Cli(environment, text.getBytes(UTF_8), false);
    }

    /** With a person at the keyboard, who types this. */
    public Cli typing(String text) {
        return new Cli(environment, text.getBytes(UTF_8), true);
    }

    public Result run(String... args) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        int code =
                Main.run(new Terminal(new ByteArrayInputStream(input), out, err, environment, () -> interactive), args);
        return new Result(code, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** Runs a command that must succeed. */
    public Result ok(String... args) {
        return exits(0, args);
    }

    public Result exits(int code, String... args) {
        Result result = run(args);
        assertThat(result.code()).as("%s", result).isEqualTo(code);
        return result;
    }

    public record Result(int code, String out, String err) {
        public JsonNode json() {
            return Json.tree(out);
        }
    }
}
