package dev.windlass.jdbc.sql;

import dev.windlass.error.InvalidInputException;
import java.util.List;
import java.util.regex.Pattern;

/** Rejects commands that would end the job's transaction early, and so could commit part of a job. */
final class TransactionControl {
    private static final Pattern EXPLICIT = Pattern.compile(
            "(commit|abort|start transaction|prepare transaction)\\b.*|rollback\\b(?!( work| transaction)? to\\b).*"
                    + "|begin( (work|transaction|isolation|read)\\b.*)?|set\\b.*\\bautocommit\\b.*");
    private static final Pattern POSTGRES_END = Pattern.compile("end( (work|transaction|and)\\b.*)?");
    private static final Pattern MYSQL_IMPLICIT =
            Pattern.compile("(alter|truncate|rename|lock|grant|revoke|optimize|repair|flush|analyze table"
                    + "|(create|drop)(?!( or replace)? temporary\\b))\\b.*");

    private TransactionControl() {}

    static void checkStatements(List<NamedSql> statements, Dialect dialect) {
        boolean hasTransactionalCommand = statements.stream()
                .flatMap(statement -> statement.commands().stream())
                .anyMatch(MYSQL_IMPLICIT.asMatchPredicate().negate());
        for (int index = 0; index < statements.size(); index++) {
            String path = "statements[" + index + "]";
            boolean inFunctionBody = false;
            for (String command : statements.get(index).commands()) {
                boolean isEnd = dialect == Dialect.POSTGRESQL
                        && POSTGRES_END.matcher(command).matches();
                if (EXPLICIT.matcher(command).matches() || (isEnd && !inFunctionBody)) {
                    throw new InvalidInputException(
                            path,
                            "has the transaction control command " + getKeyword(command)
                                    + ", but all statements run in one transaction; remove it");
                }
                if (dialect == Dialect.MYSQL
                        && hasTransactionalCommand
                        && MYSQL_IMPLICIT.matcher(command).matches()) {
                    throw new InvalidInputException(
                            path,
                            "has the command " + getKeyword(command)
                                    + ", which MySQL commits implicitly, so a failure would leave part of the job"
                                    + " committed; move it to a queue of its own");
                }
                inFunctionBody = !isEnd && (inFunctionBody || command.contains("begin atomic"));
            }
        }
    }

    private static String getKeyword(String command) {
        return '"' + command.split("\\W", 2)[0] + '"';
    }
}
