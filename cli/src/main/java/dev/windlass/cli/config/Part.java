package dev.windlass.cli.config;

import dev.windlass.internal.json.JsonField;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A value in the file, as it was written. Its line is that of its key, if it has one. */
sealed interface Part {
    /** Such as {@code queues.backup.command[0]}, as {@link JsonField} writes it. */
    String path();

    int line();

    Collection<Part> children();

    /** Only a plain scalar, which has no quotes, can be a number, a boolean or null. */
    record Scalar(String path, int line, String text, boolean plain) implements Part {
        private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

        boolean isNull() {
            return plain && NULLS.contains(text);
        }

        @Override
        public Collection<Part> children() {
            return List.of();
        }
    }

    record Sequence(String path, int line, List<Part> items) implements Part {
        @Override
        public Collection<Part> children() {
            return items;
        }
    }

    record Mapping(String path, int line, Map<String, Part> members) implements Part {
        @Override
        public Collection<Part> children() {
            return members.values();
        }

        Mapping without(String name) {
            return only(members.keySet().stream()
                    .filter(other -> !other.equals(name))
                    .toList());
        }

        Mapping only(Collection<String> names) {
            Map<String, Part> some = new LinkedHashMap<>(members);
            some.keySet().retainAll(names);
            return new Mapping(path, line, some);
        }
    }

    /** This and all that it holds. */
    default Stream<Part> all() {
        return Stream.concat(Stream.of(this), children().stream().flatMap(Part::all));
    }

    /** The innermost part that holds what an error's path names, which may itself be missing. */
    default Part nearest(String field) {
        return all().filter(part -> field.equals(part.path())
                        || field.startsWith(part.path() + ".")
                        || field.startsWith(part.path() + "["))
                .max(Comparator.comparingInt(part -> part.path().length()))
                .orElse(this);
    }
}
