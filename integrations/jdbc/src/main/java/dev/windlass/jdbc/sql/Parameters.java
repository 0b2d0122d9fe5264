package dev.windlass.jdbc.sql;

import static java.util.Objects.requireNonNull;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Json;
import dev.windlass.json.JsonText;
import dev.windlass.worker.handler.Attempt;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The values of one attempt's parameters. They are only ever bound, so a payload cannot change a statement. */
final class Parameters {
    private static final int MAX_SCALE = 1000;

    private final Map<String, Optional<Object>> values = new HashMap<>();

    /** Throws an {@link InvalidInputException} if the job lacks one. */
    Parameters(List<NamedSql> statements, JsonText payload, Attempt attempt, @Nullable Object scheduledFor) {
        List<String> names =
                statements.stream().flatMap(sql -> sql.names().stream()).toList();
        JsonNode tree = names.isEmpty() ? Json.mapper().nullNode() : Json.tree(payload.bytes());
        names.forEach(name -> values.put(name, Optional.ofNullable(resolveValue(name, tree, attempt, scheduledFor))));
    }

    private static @Nullable Object resolveValue(
            String name, JsonNode payload, Attempt attempt, @Nullable Object scheduledFor) {
        if (name.equals("idempotencyKey")) {
            return attempt.idempotencyKey();
        }
        if (name.equals("scheduledFor")) {
            return Optional.ofNullable(scheduledFor)
                    .orElseThrow(() -> new InvalidInputException(
                            ":scheduledFor",
                            "has no value, since no schedule made this job; trigger the schedule instead"));
        }
        JsonNode node = payload.at("/" + name.replace('.', '/'));
        return switch (node.getNodeType()) {
            case MISSING -> throw new InvalidInputException("payload." + name, "is required by :" + name);
            case NULL -> null;
            case BOOLEAN -> node.booleanValue();
            case STRING -> node.stringValue();
            case NUMBER -> number(name, node);
            default -> node.toString();
        };
    }

    private static Number number(String name, JsonNode node) {
        if (node.isInt() || node.isLong()) {
            return node.numberValue();
        }
        BigDecimal decimal = node.decimalValue();
        if (decimal.scale() > MAX_SCALE || decimal.scale() < -MAX_SCALE) {
            throw new InvalidInputException("payload." + name, "expected an exponent from -1000 to 1000");
        }
        return decimal;
    }

    /** With {@code untypedText}, the database gives text the type that its place needs, as it does for a literal. */
    void bind(PreparedStatement statement, List<String> names, boolean untypedText) throws SQLException {
        for (int i = 0; i < names.size(); i++) {
            Object value = requireNonNull(values.get(names.get(i))).orElse(null);
            if (untypedText && value instanceof String) {
                statement.setObject(i + 1, value, Types.OTHER);
            } else {
                statement.setObject(i + 1, value);
            }
        }
    }
}
