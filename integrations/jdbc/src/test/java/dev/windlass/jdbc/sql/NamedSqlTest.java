package dev.windlass.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NamedSqlTest {
    private static final List<String> INERT = List.of(
            "':a'",
            "'it''s :a'",
            "'\\'",
            "E'\\' :a'",
            "e'a''\\' :a'",
            "\":a\"",
            "-- :a '\n",
            "/* :a /* :b */ ' */",
            "$$ :a ' $$",
            "$x$ $$ :a $x$",
            "x::date",
            "a[1:n]",
            "a[lo:hi]",
            "f(a := 1)",
            "'?'");

    @Test
    void onlyParametersOutsideQuotesCommentsAndCastsAreReplaced() {
        Random random = new Random(7);
        for (int round = 0; round < 500; round++) {
            StringBuilder sql = new StringBuilder();
            StringBuilder jdbc = new StringBuilder();
            List<String> names = new ArrayList<>();
            for (int i = 0; i < 8; i++) {
                String inert = INERT.get(random.nextInt(INERT.size()));
                boolean parameter = random.nextInt(3) == 0;
                sql.append(parameter ? ":order.ürün" + i + "::int " : inert + " ");
                jdbc.append(parameter ? "?::int " : inert + " ");
                if (parameter) {
                    names.add("order.ürün" + i);
                }
            }
            assertThat(NamedSql.parse(sql.toString(), Dialect.POSTGRESQL))
                    .extracting(NamedSql::jdbc, NamedSql::names)
                    .containsExactly(jdbc.toString(), names);
        }
    }

    @Test
    void otherDatabasesHaveTheirOwnQuotesAndNoQuestionMark() {
        assertThat(NamedSql.parse("`:a` 'b\\' :b' :c", Dialect.MYSQL).names()).containsExactly("c");
        assertThatThrownBy(() -> NamedSql.parse("a = ?", Dialect.OTHER)).hasMessageContaining(":name");
    }

    @Test
    void whatIsNeverClosedIsRefused() {
        for (String sql : List.of("select 'a", "select \"a", "/* /* */", "do $x$ a $$")) {
            assertThatThrownBy(() -> NamedSql.parse(sql, Dialect.POSTGRESQL)).hasMessageContaining("never closed");
        }
    }
}
