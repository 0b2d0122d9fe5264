package dev.windlass.jdbc.sql;

import dev.windlass.error.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A statement whose {@code :name} parameters have been turned into JDBC's.
 *
 * @param names the parameter at each position
 * @param commands the parts between semicolons, in lower case, with one space for each comment, quoted text or run of
 *     whitespace
 */
record NamedSql(String jdbc, List<String> names, List<String> commands) {
    private static final Pattern NAME = Pattern.compile(":([\\p{L}_][\\p{L}\\d_]*+(?:\\.[\\p{L}_][\\p{L}\\d_]*+)*+)");
    private static final Pattern DOLLAR_TAG = Pattern.compile("\\$(?:[\\p{L}_][\\p{L}\\d_]*+)?\\$");

    /** Strings, quoted names, comments, casts and array slices hold no parameters. */
    static NamedSql parse(String sql, Dialect dialect) {
        boolean postgres = dialect == Dialect.POSTGRESQL;
        StringBuilder unquoted = new StringBuilder();
        StringBuilder jdbc = new StringBuilder();
        List<String> names = new ArrayList<>();
        for (int at = 0; at < sql.length(); ) {
            int end = endOfInert(sql, at, dialect);
            Matcher name = NAME.matcher(sql).region(at, sql.length());
            if (end > at) {
                jdbc.append(sql, at, end);
                unquoted.append(' ');
                at = end;
            } else if (!followsWord(sql, at) && name.lookingAt()) {
                names.add(name.group(1));
                jdbc.append('?');
                at = name.end();
            } else if (sql.charAt(at) == '?' && !postgres) {
                throw new InvalidInputException("", "has a ? with no name; write a parameter as :name");
            } else {
                // In PostgreSQL ? is an operator on JSON, which its driver wants doubled.
                jdbc.append(sql.charAt(at) == '?' ? "??" : sql.charAt(at));
                unquoted.append(sql.charAt(at++));
            }
        }
        return new NamedSql(jdbc.toString(), List.copyOf(names), splitCommands(unquoted.toString()));
    }

    private static List<String> splitCommands(String unquoted) {
        return Pattern.compile(";")
                .splitAsStream(unquoted.toLowerCase(Locale.ROOT))
                .map(command -> command.replaceAll("(?U)\\s+", " ").strip())
                .filter(command -> !command.isEmpty())
                .toList();
    }

    /** The end of the quoted text, comment or cast that starts here; or this position, if none does. */
    private static int endOfInert(String sql, int at, Dialect dialect) {
        boolean postgres = dialect == Dialect.POSTGRESQL;
        char first = sql.charAt(at);
        if (first == '\'' || first == '"' || (first == '`' && !postgres)) {
            return endOfQuoted(sql, at, dialect == Dialect.MYSQL);
        }
        if (sql.startsWith("--", at) || (first == '#' && dialect == Dialect.MYSQL)) {
            int end = sql.indexOf('\n', at);
            return end < 0 ? sql.length() : end;
        }
        if (sql.startsWith("/*", at)) {
            return endOfComment(sql, at, postgres);
        }
        if (postgres && !followsWord(sql, at)) {
            if (sql.regionMatches(true, at, "E'", 0, 2)) {
                return endOfQuoted(sql, at + 1, true);
            }
            Matcher tag = DOLLAR_TAG.matcher(sql).region(at, sql.length());
            if (tag.lookingAt()) {
                int close = sql.indexOf(tag.group(), tag.end());
                if (close < 0) {
                    throw unclosed(tag.group());
                }
                return close + tag.group().length();
            }
        }
        return sql.startsWith("::", at) ? at + 2 : at;
    }

    private static int endOfQuoted(String sql, int start, boolean backslashes) {
        String quote = sql.substring(start, start + 1);
        for (int at = start + 1; at < sql.length(); at++) {
            if ((backslashes && sql.charAt(at) == '\\') || sql.startsWith(quote + quote, at)) {
                at++;
            } else if (sql.startsWith(quote, at)) {
                return at + 1;
            }
        }
        throw unclosed(quote);
    }

    private static int endOfComment(String sql, int start, boolean nests) {
        int depth = 1;
        for (int at = start + 2; at < sql.length(); at++) {
            if (nests && sql.startsWith("/*", at)) {
                depth++;
                at++;
            } else if (sql.startsWith("*/", at)) {
                at++;
                if (--depth == 0) {
                    return at + 1;
                }
            }
        }
        throw unclosed("/*");
    }

    private static boolean followsWord(String sql, int at) {
        return at > 0 && (Character.isLetterOrDigit(sql.charAt(at - 1)) || sql.charAt(at - 1) == '_');
    }

    private static InvalidInputException unclosed(String opening) {
        return new InvalidInputException("", "has a " + opening + " that is never closed");
    }
}
