package dev.windlass.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Runs each curl command of the manual. The comment after it gives the status, and some text of the reply. */
class DocsTest {
    private static final Pattern EXAMPLE = Pattern.compile("(?m)^curl ((?:.*\\\\\n)*.*)\n# (\\d{3}) (.*)$");

    @Test
    void theExamplesOfTheApiWork() throws Exception {
        run(page("http.md"), Servers.OPEN);
    }

    @Test
    void theExamplesOfEventsWork() throws Exception {
        run(page("events.md"), Servers.OPEN);
    }

    @Test
    void theExamplesOfSqsWork() throws Exception {
        run(page("sqs.md"), Servers.OPEN);
    }

    @Test
    void theExamplesOfPullWorkersWork() throws Exception {
        run(page("pull.md"), Servers.OPEN);
    }

    @Test
    void theExamplesOfTokensWork() throws Exception {
        String page = page("security.md");
        String tokens = page.lines()
                .filter(line -> line.startsWith("WINDLASS_TOKENS="))
                .findFirst()
                .orElseThrow();
        try (TestApi api = new TestApi(tokens.substring(tokens.indexOf('=') + 1))) {
            run(page, api);
        }
    }

    private static String page(String name) throws IOException {
        return Files.readString(Path.of("../docs", name));
    }

    private static void run(String page, TestApi api) throws Exception {
        int examples = 0;
        for (Matcher example = EXAMPLE.matcher(page); example.find(); examples++) {
            String arguments = example.group(1).replace("localhost:8080", "127.0.0.1:" + api.server.port());
            Process curl = new ProcessBuilder("sh", "-c", "curl -q -sS --noproxy '*' -w ' %{http_code}' " + arguments)
                    .redirectErrorStream(true)
                    .start();

            assertThat(new String(curl.getInputStream().readAllBytes(), UTF_8))
                    .as(arguments)
                    .contains(example.group(3))
                    .endsWith(" " + example.group(2));
        }
        assertThat(page.lines().filter(line -> line.startsWith("curl ")))
                .isNotEmpty()
                .hasSize(examples);
    }
}
