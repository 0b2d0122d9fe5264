package dev.windlass.cli.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.JsonInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Reads YAML's structure and leaves every scalar as text, so that none of YAML 1.1's guesses about types is made. */
final class YamlReader {
    private static final int MAX_BYTES = 16 << 20;
    private static final int MAX_VALUES = 2_000_000;
    private static final int MAX_DEPTH = JsonInput.MAX_NESTING + 4;
    private static final Tag PLAIN = new Tag("plain");
    private static final Set<Tag> TAGS = Set.of(PLAIN, Tag.STR, Tag.SEQ, Tag.MAP);

    private final Path file;
    private int values;

    YamlReader(Path file) {
        this.file = file;
    }

    static InvalidInputException error(Path file, int line, String path, String problem) {
        return new InvalidInputException(
                "", file + (line > 0 ? ":" + line : "") + ": " + (path.isEmpty() ? "" : path + ": ") + problem);
    }

    Part read() {
        return parse(bytes());
    }

    Part parse(byte[] bytes) {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(MAX_BYTES);
        options.setNestingDepthLimit(MAX_DEPTH);
        options.setMaxAliasesForCollections(MAX_VALUES);
        Resolver noGuesses = new Resolver() {
            @Override
            public Tag resolve(NodeId kind, String value, boolean implicit) {
                return kind == NodeId.scalar && implicit ? PLAIN : super.resolve(kind, value, false);
            }
        };
        try {
            var parser = new ParserImpl(new StreamReader(new UnicodeReader(new ByteArrayInputStream(bytes))), options);
            Node root = new Composer(parser, noGuesses, options).getSingleNode();
            return root == null ? new Part.Scalar("", 1, "", true) : part(root, "", lineOf(root), 0);
        } catch (MarkedYAMLException e) {
            // Its own message quotes the line, which may hold a secret.
            String context = e.getContext() == null || e.getContextMark() == null
                    ? ""
                    : e.getContext() + " from line " + (e.getContextMark().getLine() + 1) + ", ";
            throw error(
                    file,
                    e.getProblemMark().getLine() + 1,
                    "",
                    "not valid YAML: " + context + e.getProblem() + hint(e, bytes));
        } catch (YAMLException e) {
            throw error(
                    file,
                    0,
                    "",
                    e.getCause() instanceof CharacterCodingException
                            ? "is not UTF-8; save it as UTF-8"
                            : "not valid YAML: " + e.getMessage());
        }
    }

    private static String hint(MarkedYAMLException error, byte[] bytes) {
        if (error.getProblem().endsWith("but got {")) {
            return "; within [] or {}, put quotes around \"${NAME}\"";
        }
        if ("while scanning an alias".equals(error.getContext())
                || error.getProblem().contains("character '@'")) {
            return "; put quotes around text that begins with * or @, such as a cron expression";
        }
        String text = new String(bytes, UTF_8);
        int pasted = text.indexOf('\u00a0');
        return pasted < 0
                ? ""
                : "; line " + text.substring(0, pasted + 1).lines().count()
                        + " has a no-break space, so type a plain one";
    }

    private byte[] bytes() {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw error(file, 0, "", "is over 16 MiB; split it");
            }
            return bytes;
        } catch (NoSuchFileException e) {
            throw error(file, 0, "", "there is no such file");
        } catch (IOException e) {
            throw error(
                    file,
                    0,
                    "",
                    "cannot be read: " + (e instanceof AccessDeniedException ? "permission denied" : e.getMessage()));
        }
    }

    private Part part(Node node, String path, int line, int depth) {
        if (++values > MAX_VALUES || depth > MAX_DEPTH) {
            throw error(file, line, "", "holds too much once its aliases are filled in, or an alias holds itself");
        }
        if (!TAGS.contains(node.getTag())) {
            throw error(file, line, path, "tags are not read; put quotes around text that begins with '!'");
        }
        if (node instanceof ScalarNode scalar) {
            return new Part.Scalar(
                    path, line, scalar.getValue(), scalar.getTag().equals(PLAIN));
        }
        if (node instanceof SequenceNode sequence) {
            List<Part> items = new ArrayList<>();
            for (Node item : sequence.getValue()) {
                items.add(part(item, path + "[" + items.size() + "]", lineOf(item), depth + 1));
            }
            return new Part.Sequence(path, line, items);
        }
        return new Part.Mapping(path, line, members((MappingNode) node, path, depth));
    }

    private Map<String, Part> members(MappingNode mapping, String path, int depth) {
        Map<String, Part> members = new LinkedHashMap<>();
        Map<String, Integer> lines = new HashMap<>();
        for (NodeTuple member : mapping.getValue()) {
            int line = lineOf(member.getKeyNode());
            if (!(member.getKeyNode() instanceof ScalarNode key)) {
                throw error(file, line, path, "expected a name before ':'; put quotes around text that has braces");
            }
            String name = key.getValue();
            String inner = path.isEmpty() ? name : path + "." + name;
            Integer first = lines.putIfAbsent(name, line);
            if (first != null) {
                throw error(file, line, inner, "is given twice, first on line " + first + "; keep one");
            }
            Node value = member.getValueNode();
            if (name.equals("<<") && key.isPlain()) {
                for (Node base : value instanceof SequenceNode bases ? bases.getValue() : List.of(value)) {
                    if (!(part(base, path, line, depth + 1) instanceof Part.Mapping merged)) {
                        throw error(file, line, inner, "expected an alias of an object, such as *defaults");
                    }
                    merged.members().forEach(members::putIfAbsent);
                }
            } else {
                members.put(name, part(value, inner, line, depth + 1));
            }
        }
        return members;
    }

    private static int lineOf(Node node) {
        return node.getStartMark().getLine() + 1;
    }
}
