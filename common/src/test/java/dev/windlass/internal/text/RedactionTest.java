package dev.windlass.internal.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedactionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            cannot open https://files.example/export?signature=secret now | cannot open https://files.example/# now
            POST https://hooks.example:8443/services/secret failed        | POST https://hooks.example:8443/# failed
            redis://user:sec@ret@cache.example is down                    | redis://cache.example is down
            jdbc:postgresql://db/shop?password=secret                     | jdbc:postgresql://db/#
            jdbc:sqlserver://db;password=secret                           | jdbc:sqlserver://db/#
            Cannot POST /services/secret                                  | Cannot POST #
            Max retries exceeded with url: /hooks/secret (timeout)        | Max retries exceeded with url: # (timeout)
            no route for files.example/export?token=secret                | no route for #
            400 Bad Request: "{"password":"secret"}"                      | 400 Bad Request: #
            422: [{'input': 'secret'}]                                    | 422: #
            502: <html><body>secret                                       | 502: #
            403: <Error><Key>secret</Key></Error>                         | 403: #
            """)
    void removesSecretParts(String line, String expected) {
        assertThat(Redaction.redactLine(line)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HTTP request to http://media.internal:3000 failed: Connection refused",
                "java.nio.file.NoSuchFileException: /srv/billing/template.html",
                "expected List<String>, got int[]; is the type right?"
            })
    void keepsOrdinaryMessages(String line) {
        assertThat(Redaction.redactLine(line)).isEqualTo(line);
    }
}
