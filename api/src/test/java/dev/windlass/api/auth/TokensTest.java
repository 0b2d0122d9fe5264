package dev.windlass.api.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TokensTest {
    @Test
    void aListMayComeFromAFileWithBlanksAndLineEnds() {
        Tokens tokens = Tokens.parse("\uFEFF Admin:a:b== ,\r\nread@mail-*:c,\n");

        assertThat(tokens.authenticate("a:b==").hasRole(Role.ADMIN)).isTrue();
        assertThat(tokens.authenticate("c").requireRole(Role.READ).allows("mail-x"))
                .isTrue();
        assertThat(tokens.authenticate("c").hasRole(Role.ENQUEUE)).isFalse();
        assertThat(Stream.of("", "a", "C", null).map(tokens::authenticate)).noneMatch(ApiPrincipal::isAuthenticated);
    }

    @Test
    void aBadListIsRefusedWithoutRepeatingAnyOfIt() {
        for (String list : List.of(
                "hunter2", "hunter2:admin", "admin:", "admin@:hunter2", "admin:hunter2 x", "read:a,hunter2", ",")) {
            assertThatThrownBy(() -> Tokens.parse(list))
                    .hasMessageStartingWith("WINDLASS_TOKENS: entry")
                    .hasMessageNotContaining("hunter2");
        }
    }

    @Test
    void aGlobAgreesWithItsRegularExpression() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            String pattern = draw(random, "ab*");
            String name = draw(random, "ab");

            assertThat(new Glob(pattern).matches(name))
                    .as("%s on %s", pattern, name)
                    .isEqualTo(name.matches(pattern.replace("*", ".*")));
        }
    }

    private static String draw(Random random, String letters) {
        return random.ints(random.nextInt(7), 0, letters.length())
                .mapToObj(i -> letters.substring(i, i + 1))
                .collect(Collectors.joining());
    }

    @Test
    void includesTheTokenNameInTheAuditActor() {
        Tokens tokens = Tokens.parse("alice@example.com=enqueue@mail-*:a=b,read:a=b,admin:c");
        assertThat(tokens.authenticate("a=b").formatActor("http"))
                .matches("http alice@example.com \\(enqueue\\+read \\p{XDigit}{6}\\)");
        assertThat(tokens.authenticate("c").formatActor("http")).isEqualTo("http admin 2e7d2c");
    }

    @Test
    void rejectsTwoNamesForOneSecret() {
        assertThatThrownBy(() -> Tokens.parse("alice=read:x,bob=admin:x"))
                .hasMessageContaining("entry 2 gives a second name");
    }

    @Test
    void acceptsASessionTokenOnlyWithItsKeyAndScopeBeforeItExpires() {
        Instant expiresAt = Instant.parse("2030-01-01T00:00:00Z");
        Instant earlier = expiresAt.minusSeconds(1);
        byte[] key = {1};
        SessionToken token = SessionToken.create(expiresAt);
        String value = token.sign(key, "scope");
        assertThat(SessionToken.verify(value, key, "scope", earlier)).contains(token);
        assertThat(SessionToken.verify(value, key, "scope", expiresAt)).isEmpty();
        assertThat(SessionToken.verify(value, new byte[] {2}, "scope", earlier)).isEmpty();
        assertThat(SessionToken.verify(value, key, "other", earlier)).isEmpty();
        assertThat(SessionToken.verify("x" + value, key, "scope", earlier)).isEmpty();
    }
}
