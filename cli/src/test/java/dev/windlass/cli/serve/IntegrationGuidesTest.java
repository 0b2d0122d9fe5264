package dev.windlass.cli.serve;

import static dev.windlass.cli.serve.RoleProcess.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.cli.Cli;
import dev.windlass.fixtures.Prerequisites;
import dev.windlass.internal.json.Json;
import dev.windlass.jdbc.testing.TestPostgres;
import dev.windlass.job.JobInfo;
import dev.windlass.localredis.Loopback;
import dev.windlass.testing.Namespace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the manual's files and scripts as they are printed, but for their ports. */
class IntegrationGuidesTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    @TempDir
    Path dir;

    @ParameterizedTest
    @CsvSource({"node,js,mjs", "python3,python,py"})
    void anotherLanguageEnqueuesAndHandles(String program, String language, String extension) throws Exception {
        Prerequisites.requireProgram(program);
        Windlass windlass = namespace.connect();
        String port = Integer.toString(Loopback.freePort());
        Map<String, String> environment = Cli.on(namespace)
                .env("WEBHOOK_SECRET", "whsec_" + "+/Ab".repeat(8))
                .environment();
        List<String> scripts = blocks("other-languages.md", language);
        Files.writeString(
                dir.resolve("windlass.yaml"),
                blocks("other-languages.md", "yaml").get(0).replace("3000", port));

        script(program, "handler." + extension, scripts.get(1).replace("3000", port), environment);
        String api = start(environment, "dev", "--config", "windlass.yaml", "--port", "0")
                .awaitOutput("ready at (\\S+)\n");
        await().atMost(PATIENCE)
                .ignoreExceptions()
                .until(() -> RoleProcess.post("http://127.0.0.1:" + port, "{}").statusCode() == 401);
        Process enqueue = script(
                program, "enqueue." + extension, scripts.get(0).replace("http://127.0.0.1:8080", api), environment);
        String id = new String(enqueue.getInputStream().readAllBytes(), UTF_8).strip();

        JobInfo job = windlass.jobs().await(id, PATIENCE).orElseThrow();
        assertThat(Json.tree(job.result().bytes())).isEqualTo(Json.tree("{\"welcomed\": 7, \"key\": \"welcome-7\"}"));
    }

    @Test
    void aSqlQueuePurgesByItsTick() throws Exception {
        TestPostgres postgres = new TestPostgres();
        postgres.execute("""
                create table purges (day date primary key);
                create table sessions (seen_at timestamptz);
                insert into sessions values (now() - interval '31 days'), (now() - interval '40 days'), (now())""");
        Windlass windlass = namespace.connect();
        Path file = Files.writeString(
                dir.resolve("windlass.yaml"), blocks("transactions.md", "yaml").get(0));
        Cli cli = Cli.on(namespace)
                .env("DATABASE_URL", postgres.url())
                .env("DATABASE_USER", TestPostgres.USER)
                .env("DATABASE_PASSWORD", TestPostgres.PASSWORD);
        cli.ok("apply", file.toString());
        start(cli.environment(), "worker", "--config", "windlass.yaml");

        JobInfo job = windlass.jobs()
                .await(windlass.schedules().trigger("nightly-purge").id(), PATIENCE)
                .orElseThrow();
        assertThat(job.result()).hasToString("{\"rowsAffected\":3,\"byStatement\":[2,1]}");
        assertThat(postgres.column("select day from purges"))
                .containsExactly(job.scheduledFor().toLocalDate().toString());
    }

    private RoleProcess start(Map<String, String> environment, String... args) throws IOException {
        return namespace.closeLater(new RoleProcess(dir, environment, args));
    }

    private Process script(String program, String name, String text, Map<String, String> environment)
            throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                program, Files.writeString(dir.resolve(name), text).toString());
        builder.environment().putAll(environment);
        Process process = builder.redirectErrorStream(true).start();
        namespace.closeLater(process::destroyForcibly);
        return process;
    }

    private static List<String> blocks(String page, String language) throws IOException {
        return Pattern.compile("(?ms)^```" + language + "$(.*?)^```")
                .matcher(Files.readString(Path.of("../docs", page)))
                .results()
                .map(block -> block.group(1))
                .toList();
    }
}
