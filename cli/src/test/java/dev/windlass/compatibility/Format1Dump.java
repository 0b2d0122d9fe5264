package dev.windlass.compatibility;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.ArrayOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URLDecoder;
import java.sql.SQLException;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;

/**
 * The fixture's text format: one Redis command per line, with space-separated, percent-encoded arguments. In memory an
 * argument has one character per byte. TTLs are omitted. Like {@link Format1Scenario}, this compiles against both versions.
 */
final class Format1Dump {
    private static final StringCodec CODEC = new StringCodec(ISO_8859_1);
    private static final Pattern ESCAPED_BYTE = Pattern.compile("[^!-~]|[%+]");

    private Format1Dump() {}

    static String formatCommands(List<List<String>> commands) {
        return commands.stream()
                .map(command ->
                        command.stream().map(Format1Dump::encodeArgument).collect(Collectors.joining(" ", "", "\n")))
                .collect(Collectors.joining());
    }

    static List<List<String>> parseCommands(String text) {
        return text.lines()
                .map(line -> Stream.of(line.split(" ", -1))
                        .map(argument -> URLDecoder.decode(argument, ISO_8859_1))
                        .toList())
                .toList();
    }

    static void restoreRedis(String url, List<List<String>> commands) {
        try (RedisClient client = RedisClient.create(url);
                var connection = client.connect(CODEC)) {
            for (List<String> command : commands) {
                connection
                        .sync()
                        .dispatch(
                                CommandType.valueOf(command.getFirst()),
                                new ArrayOutput<>(CODEC),
                                new CommandArgs<>(CODEC).addValues(command.subList(1, command.size())));
            }
        }
    }

    static List<List<String>> readRedisCommands(String url) {
        try (RedisClient client = RedisClient.create(url);
                var connection = client.connect(CODEC)) {
            return connection.sync().keys("*").stream()
                    .sorted()
                    .flatMap(key -> readKey(connection.sync(), key))
                    .toList();
        }
    }

    /** The jar's table definitions, followed by every row. */
    static String readSqlStatements(DataSource database) throws IOException, SQLException {
        StringBuilder sql = new StringBuilder();
        for (String table : List.of("windlass_outbox", "windlass_inbox")) {
            try (var definition = Format1Dump.class.getResourceAsStream("/dev/windlass/jdbc/" + table + ".sql");
                    var connection = database.getConnection();
                    var statement = connection.createStatement();
                    var rows = statement.executeQuery("select quote_literal(t) from " + table + " t order by t")) {
                sql.append(new String(definition.readAllBytes(), ISO_8859_1));
                while (rows.next()) {
                    sql.append("insert into %s overriding system value select (%s::%s).*;\n"
                            .formatted(table, rows.getString(1), table));
                }
            }
        }
        return sql + "select setval('windlass_outbox_id_seq', max(id)) from windlass_outbox;\n";
    }

    private static Stream<List<String>> readKey(RedisCommands<String, String> redis, String key) {
        return switch (redis.type(key)) {
            case "string" -> Stream.of(List.of("SET", key, redis.get(key)));
            case "list" -> redis.lrange(key, 0, -1).stream().map(element -> List.of("RPUSH", key, element));
            case "set" -> redis.smembers(key).stream().sorted().map(member -> List.of("SADD", key, member));
            case "hash" ->
                new TreeMap<>(redis.hgetall(key))
                        .entrySet().stream().map(field -> List.of("HSET", key, field.getKey(), field.getValue()));
            case "zset" ->
                redis.zrangeWithScores(key, 0, -1).stream()
                        .map(member -> List.of("ZADD", key, formatScore(member.getScore()), member.getValue()));
            default -> throw new IllegalStateException("key " + key + " has the unsupported type " + redis.type(key));
        };
    }

    private static String formatScore(double score) {
        return Double.isFinite(score) ? BigDecimal.valueOf(score).toPlainString() : Double.toString(score);
    }

    private static String encodeArgument(String argument) {
        return ESCAPED_BYTE
                .matcher(argument)
                .replaceAll(match -> "%%%02X".formatted((int) match.group().charAt(0)));
    }
}
