package dev.windlass.cli.config;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.text.Strings;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** One file and its environment. It hands parts to readers, and gives their errors the file's name and the line. */
final class Source {
    private final Path file;
    private final Variables variables;

    Source(Path file, Map<String, String> environment) {
        this.file = file;
        this.variables = new Variables(environment);
    }

    /**
     * Checks a part now, as far as that can be done without the environment, and returns what reads it for real. So a slip
     * anywhere in the file stops every role, and an unset variable only those that ask for its part.
     */
    <T> Supplier<T> defer(Part part, Values values, Function<JsonField, T> reader) {
        JsonField unfilled = field(part, values, scalar -> Variables.fill(scalar, name -> "${" + name + "}"));
        try {
            T value = reader.apply(unfilled);
            if (Variables.namedIn(part).isEmpty()) {
                return () -> value;
            }
        } catch (InvalidInputException e) {
            Part at = part.nearest(e.field());
            if (e.problem().startsWith("unknown field")
                    || e.problem().equals("is required")
                    || Variables.namedIn(at).isEmpty()) {
                throw error(at, e.field(), e.problem());
            }
        }
        return () -> read(part, values, reader);
    }

    /** What the part takes from the environment. */
    List<String> secretsIn(Part part) {
        return variables.valuesIn(part);
    }

    /** The part as an object. Nothing counts as an empty one. */
    Part.Mapping mapping(Part part) {
        if (part instanceof Part.Scalar scalar && scalar.isNull()) {
            return new Part.Mapping(part.path(), part.line(), Map.of());
        }
        if (part instanceof Part.Mapping mapping) {
            return mapping;
        }
        throw error(
                part,
                "expected lines of \"name: value\", got " + (part instanceof Part.Sequence ? "a list" : "one value"));
    }

    /** As {@link #mapping}, with no names but these. Those that begin with {@code x-} are free, to hold anchors. */
    Part.Mapping object(Part part, Collection<String> names) {
        Part.Mapping mapping = mapping(part);
        mapping.members().forEach((name, member) -> {
            if (!names.contains(name) && !(part.path().isEmpty() && name.startsWith("x-"))) {
                throw error(member, "unknown field; " + Strings.hint(name, names));
            }
        });
        return mapping;
    }

    InvalidInputException error(Part at, String problem) {
        return error(at, at.path(), problem);
    }

    private InvalidInputException error(Part at, String path, String problem) {
        return YamlReader.error(file, at.line(), Strings.shorten(path, 300), problem);
    }

    /** Reads a part now, with the environment filled in. */
    private <T> T read(Part part, Values values, Function<JsonField, T> reader) {
        JsonField filled = field(part, values, scalar -> Variables.fill(scalar, name -> variable(scalar, name)));
        try {
            return reader.apply(filled);
        } catch (InvalidInputException e) {
            Part at = part.nearest(e.field());
            throw error(at, e.field(), variables.conceal(e.problem(), at));
        }
    }

    private JsonField field(Part part, Values values, Function<Part.Scalar, String> texts) {
        try {
            return new JsonField(part.path(), values.of(part, texts));
        } catch (InvalidInputException e) {
            throw error(part.nearest(e.field()), e.field(), e.problem());
        }
    }

    private String variable(Part.Scalar scalar, String name) {
        String value = variables.environment().get(name);
        if (value == null) {
            throw new InvalidInputException(
                    scalar.path(),
                    "the environment variable " + name + " is not set; set it, or write $${ for a literal ${");
        }
        return value;
    }
}
