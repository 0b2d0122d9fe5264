package dev.windlass.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransactionControlTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            POSTGRESQL | insert into t values (1); commit; insert into t values (2)
            POSTGRESQL | insert into t values (1);/* done */COMMIT AND CHAIN
            POSTGRESQL | select 1; End Transaction; select 2
            POSTGRESQL | begin isolation level serializable
            POSTGRESQL | select 1; rollback
            POSTGRESQL | select 1; abort
            MYSQL      | set autocommit = 1
            MYSQL      | start transaction read write
            MYSQL      | truncate table t; insert into t values (1)
            """)
    void rejectsACommandThatEndsTheTransaction(Dialect dialect, String sql) {
        assertThatThrownBy(() -> checkStatement(dialect, sql)).hasMessageStartingWith("statements[0]: has the ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            POSTGRESQL | insert into t values ('; commit;') -- ; commit
            POSTGRESQL | do $$ begin perform 1; end $$
            POSTGRESQL | savepoint s; rollback to savepoint s
            POSTGRESQL | create function f() returns int begin atomic select 1; end
            POSTGRESQL | truncate t; insert into commits values (1)
            MYSQL      | create temporary table s (n int); insert into s values (1) # ; commit
            MYSQL      | alter table t drop partition old; optimize table t
            """)
    void acceptsCommandsThatLeaveNoPartialJob(Dialect dialect, String sql) {
        assertThatCode(() -> checkStatement(dialect, sql)).doesNotThrowAnyException();
    }

    private static void checkStatement(Dialect dialect, String sql) {
        TransactionControl.checkStatements(List.of(NamedSql.parse(sql, dialect)), dialect);
    }
}
