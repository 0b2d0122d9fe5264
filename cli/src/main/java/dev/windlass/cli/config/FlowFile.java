package dev.windlass.cli.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.error.InvalidInputException;
import dev.windlass.flow.Flow;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.text.Strings;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Reads a flow from a YAML or JSON file. Unlike in {@code windlass.yaml}, {@code ${NAME}} is ordinary text. */
public final class FlowFile {
    private static final int MAX_BYTES = 16 << 20;

    /** JSON needs its own parser, because YAML rejects tab indentation and would change a payload's escapes. */
    private static final Pattern JSON_START = Pattern.compile("\uFEFF?\\s*\\{\\s*\"");

    private FlowFile() {}

    /** Returns the flow's own job. An error starts with {@code file}, and for YAML also with the line number. */
    public static NewJob readJob(Path file, InputStream input) throws IOException {
        byte[] bytes = input.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw YamlReader.error(file, 0, "", "is over 16 MiB; make a large batch open, and use flows add");
        }
        boolean isJson = file.toString().endsWith(".json")
                || JSON_START.matcher(new String(bytes, UTF_8)).lookingAt();
        Part root = isJson ? null : new YamlReader(file).parse(bytes);
        try {
            NewJob job = Flow.readJob(root == null ? bytes : toJson(root));
            // Some errors are found only as the flow is encoded, and they need a line number too.
            return new NewJob(job.queue(), ((Flow) job.payload()).toJson(JsonText.class::cast), job.options());
        } catch (InvalidInputException e) {
            int line = root == null ? 0 : root.nearest(e.field()).line();
            throw YamlReader.error(file, line, Strings.shorten(e.field(), 300), e.problem());
        }
    }

    /** Top-level names that start with {@code x-} only hold anchors. */
    private static byte[] toJson(Part root) {
        Part flow = root instanceof Part.Mapping mapping
                ? mapping.only(mapping.members().keySet().stream()
                        .filter(name -> !name.startsWith("x-"))
                        .toList())
                : root;
        return Json.bytes(Values.TYPED.of(flow, Part.Scalar::text));
    }
}
