package dev.windlass.worker.command;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.JsonField;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A program to run for each job. Its arguments and environment may be secrets, so its text shows neither.
 *
 * @param arguments the program, and then what it is given; no shell reads them
 * @param dir its working directory, or null for the worker's
 * @param env what it gets beside {@code PATH}, {@code HOME}, {@code LANG} and the job's own variables
 */
public record Command(List<String> arguments, @Nullable Path dir, Map<String, String> env) {
    /** What the JDK encodes arguments with. It turns whatever does not fit into question marks. */
    private static final Charset NATIVE = Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));

    public Command {
        arguments = List.copyOf(arguments);
        env = Map.copyOf(env);
        if (arguments.isEmpty() || arguments.get(0).isBlank()) {
            throw new InvalidInputException("command", "is empty; name a program");
        }
        for (int i = 0; i < arguments.size(); i++) {
            check("command[" + i + "]", arguments.get(i));
        }
        env.forEach((name, value) -> {
            if (name.isEmpty() || name.contains("=") || !passes(name)) {
                throw new InvalidInputException("env." + name, "expected a variable's name, such as PGHOST");
            }
            check("env." + name, value);
        });
    }

    public static Command of(String... arguments) {
        return new Command(List.of(arguments), null, Map.of());
    }

    /** Reads {@code command}, {@code dir} and {@code env} among an object's members. */
    public static Command fromJson(JsonNode json) {
        JsonField object = JsonField.root(json);
        JsonField command = object.required("command");
        if (!command.node().isArray()) {
            throw command.invalid("expected a list such as [backup, --full], or for a shell [/bin/sh, -c, \"...\"]");
        }
        List<String> arguments = command.items().stream().map(JsonField::text).toList();
        Map<String, String> env = new HashMap<>();
        object.optional("env").ifPresent(given -> {
            if (!given.node().isObject()) {
                throw given.invalid("expected names with values, such as {PGHOST: db}");
            }
            given.members().forEach((name, value) -> env.put(name, value.text()));
        });
        Path dir = object.optional("dir")
                .map(given -> Path.of(check(given.path(), given.text())))
                .orElse(null);
        return new Command(arguments, dir, env);
    }

    public Command dir(Path directory) {
        return new Command(arguments, directory, env);
    }

    public Command env(String name, String value) {
        Map<String, String> more = new HashMap<>(env);
        more.put(name, value);
        return new Command(arguments, dir, more);
    }

    /** Whether the text reaches a program unchanged. */
    static boolean passes(String text) {
        return text.indexOf(0) < 0 && NATIVE.newEncoder().canEncode(text);
    }

    private static String check(String field, String text) {
        if (!passes(text)) {
            throw new InvalidInputException(
                    field,
                    "expected text with no NUL that " + NATIVE + " can hold; for other letters, set LANG=C.UTF-8");
        }
        return text;
    }

    @Override
    public String toString() {
        return arguments.get(0);
    }
}
