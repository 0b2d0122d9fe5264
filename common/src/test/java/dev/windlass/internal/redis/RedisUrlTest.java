package dev.windlass.internal.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.connection.RedisCredentials;
import dev.windlass.error.InvalidInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedisUrlTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            redis://my_redis                               | my_redis:6379     | ''  | ''      | 0
            redis://[::1]:7000/                            | ::1:7000          | ''  | ''      | 0
            redis://secret@a/3                             | a:6379            | ''  | secret  | 3
            redis://:a+b=@a:1,b:2                          | a:1,b:2           | ''  | a+b=    | 0
            rediss://app:p@s:s%2F%23@a?ca=/ca.pem          | a:6379            | app | p@s:s/# | 0
            redis-sentinel://:secret@a,b:2/1#main          | a:26379,b:2#main  | ''  | secret  | 1
            redis-sentinel://a?sentinelMasterId=main       | a:26379#main      | ''  | ''      | 0
            """)
    void aUrlIsReadAndShownWithNoSecret(String text, String shown, String user, String password, int database) {
        RedisUrl url = new RedisUrl(text);

        assertThat(url).hasToString(shown);
        assertThat(url.credentials()).isEqualTo(new RedisCredentials(user, password));
        assertThat(url.database()).isEqualTo(database);
    }

    @Test
    void theSentinelsHaveALoginOfTheirOwn() {
        RedisUrl url = new RedisUrl("rediss-sentinel://app:one@a?sentinelUser=watch&sentinelPassword=t@o%26#main");

        assertThat(url.tls()).isTrue();
        assertThat(url.credentials()).isEqualTo(new RedisCredentials("app", "one"));
        assertThat(url.sentinelCredentials()).isEqualTo(new RedisCredentials("watch", "t@o&"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            host:6379                            | expected a URL
            redis://                             | expected a URL
            redis://a:0                          | expected a URL
            redis://a:70000                      | expected a URL
            redis://a,                           | expected a URL
            redis://a#secret                     | expected a URL
            redis://:secret%@a                   | percent-encoded
            redis://:secret/x@a                  | percent-encoded
            redis-sentinel://secret:1#secret@a#b | percent-encoded
            redis://secret:1?secret@a            | unknown
            redis://a?ca=/ca.pem                 | rediss:// takes ca
            rediss://a?verifyPeer=NONE           | unknown
            rediss://a?cert=/cert.pem            | cert and key together
            redis://:secret@a?passwordFile=/p    | got both
            redis://a?waitForReplicas=secret     | expected true or false
            redis-sentinel://:secret@a           | after a #
            """)
    void aBadUrlIsRefusedWithoutBeingRepeated(String text, String advice) {
        assertThatThrownBy(() -> new RedisUrl(text))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(advice)
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }
}
