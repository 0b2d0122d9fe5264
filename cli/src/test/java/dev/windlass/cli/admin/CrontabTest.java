package dev.windlass.cli.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.cli.Cli;
import dev.windlass.cli.config.Config;
import dev.windlass.cli.config.Resources;
import dev.windlass.internal.json.Json;
import dev.windlass.testing.Namespace;
import dev.windlass.worker.Worker;
import dev.windlass.worker.WorkerBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

class CrontabTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    @TempDir
    Path home;

    @Test
    void importedCommandsRunAsTheyDidUnderCron() throws IOException {
        String yaml = imported(0, """
                A = 'one two'
                B=$A/${A}#$${A}
                @daily echo "$A|$B|${UNSET:-no}|$PATH" # a comment
                @daily pwd; cat
                @daily tr a-z A-Z %first $A%EOF%100\\%
                A=
                @daily printf '\\%s\\n' "<$A>" 2>&1 >out.txt; cat out.txt
                PGPASSWORD=from-crontab
                @daily echo "$LOGNAME $USER $PGPASSWORD $B"
                """, "--zone", "UTC").out();
        Path file = Files.writeString(home.resolve("windlass.yaml"), yaml);
        Config config = Config.load(file, Map.of("HOME", home.toString(), "PGPASSWORD", "from-environment"));
        WorkerBuilder worker = Worker.on(namespace.connect());
        Resources resources = namespace.closeLater(new Resources());
        config.queues()
                .forEach((name, queue) -> queue.handler().orElseThrow().get().bind(worker, name, resources));
        namespace.closeLater(worker.start());
        Stream<String> outputs = config.queues().keySet().stream()
                .map(queue -> Cli.on(namespace)
                        .ok("enqueue", queue, "{}", "--wait")
                        .json()
                        .asString()
                        .strip());
        assertThat(outputs)
                .containsExactly(
                        "one two|$A/${A}#$${A}|no|/usr/bin:/bin",
                        home.toRealPath().toString(),
                        "FIRST $A\nEOF\n100%",
                        "<>",
                        "%1$s %1$s from-environment $A/${A}#$${A}".formatted(System.getProperty("user.name")));
    }

    @Test
    void eachLineGetsCronsRulesAndTheZoneAboveIt() throws IOException {
        JsonNode file = tree(imported(0, """
                \uFEFF# m h dom mon dow\r
                \r
                 0\t3 * *\tmon-fri\tcd /srv && nice -n 5 php ./backup.php >>/var/log/b.log 2>&1\r
                CRON_TZ="Asia/Tokyo"\r
                SHELL=/bin/bash\r
                @hourly /usr/local/bin/backup""", "--zone", "Europe/Berlin"));
        assertThat(file.get("schedules")).isEqualTo(Json.tree("""
                {"cron-backup": {"queue": "cron-backup", "cron": "0 3 * * mon-fri", "zone": "Europe/Berlin",
                                 "overlap": "allow", "missed": "skip"},
                 "cron-backup-2": {"queue": "cron-backup-2", "cron": "@hourly", "zone": "Asia/Tokyo",
                                   "overlap": "allow", "missed": "skip"}}"""));
        assertThat(file.findValuesAsString("maxAttempts")).containsExactly("1", "1");
        assertThat(file.findValuesAsString("timeout")).containsExactly("none", "none");
        assertThat(file.findValues("command"))
                .map(command -> command.get(0).asString())
                .containsExactly("/bin/sh", "/bin/bash");
    }

    @Test
    void aColumnOfUsersIsRecognisedOrDeclared() throws IOException {
        Cli.Result system = imported(0, "17 * * * * root cd / && run-parts --report /etc/cron.hourly", "--zone", "UTC");
        assertThat(tree(system).at("/queues/cron-root-cron-hourly/command/2").asString())
                .contains("; cd / && run-parts");
        assertThat(system.err()).contains("system crontab");

        String doubtful = "@daily shop /srv/sweep";
        assertThat(imported(0, doubtful, "--zone", "UTC").err()).contains("if it is a user, add --system");
        assertThat(tree(imported(0, doubtful, "--zone", "UTC", "--system"))
                        .at("/queues/cron-shop-sweep/env/USER")
                        .asString())
                .isEqualTo("shop");
        assertThat(imported(0, "@daily root -b plot.C", "--zone", "UTC", "--no-system")
                        .out())
                .contains("; root -b plot.C");
    }

    @Test
    void linesThatCannotBeTranslatedAreListedAndTheRestIsKept() throws IOException {
        Cli.Result result = imported(1, """
                @reboot /srv/start
                0 24 * * * /srv/late
                export A=1
                0 0 * * * * /srv/seconds
                0 1 * * * tar cf /backup/$(date +%F).tar /srv
                0\u00a02 * * * /srv/pasted
                """, "--zone", "UTC");
        assertThat(result.err())
                .contains("no-break space")
                .contains("line 1 was left out: @reboot", "line 2 was left out: hour", "line 3 was", "line 4 was")
                .contains("line 5: as in cron, the command ends at the first %");
        assertThat(tree(result).get("schedules").propertyNames()).containsExactly("cron-tar");
    }

    @Test
    void recognizesAServiceAccountByTheHeaderComment() throws IOException {
        String crontab = "# m h dom mon dow user command\n5 2 * * * shop-batch $APP_HOME/bin/export";

        assertThat(tree(imported(0, crontab, "--zone", "UTC")).findValuesAsString("LOGNAME"))
                .containsExactly("shop-batch");
    }

    @Test
    void suggestsSystemWheneverTheFirstWordCouldBeAnAccount() {
        assertThat(List.of("$APP/export", "php artisan run", "./export", "A=1 export.sh", "(cd /srv; make)"))
                .allSatisfy(command -> assertThat(imported(0, "@daily shop " + command, "--zone", "UTC")
                                .err())
                        .contains("--system"));
        assertThat(imported(0, "@daily rsync -a /srv /backup", "--zone", "UTC").err())
                .isEmpty();
    }

    @Test
    void writesASharedVariableOnce() {
        String crontab = "A=shared\n@daily /srv/a\nB=later\n@daily /srv/b\nC=last\n@daily /srv/c";

        assertThat(imported(0, crontab, "--zone", "UTC").out())
                .containsOnlyOnce("shared")
                .containsOnlyOnce("later");
    }

    @Test
    void writesCredentialsAsReferences() {
        Cli.Result result = imported(1, """
                PGPASSWORD=hunter1
                DATABASE_URL=postgres://shop:hunter2@db/shop
                PGPASSFILE=/srv/pgpass
                export API_TOKEN=hunter3
                @daily /srv/a
                PGPASSWORD=hunter4
                @daily /srv/b
                """, "--zone", "UTC");

        assertThat(result.out()).contains("${PGPASSWORD}", "${PGPASSWORD_2}", "${DATABASE_URL}", "/srv/pgpass");
        assertThat(result.out() + result.err()).doesNotContain("hunter");
    }

    @Test
    void notesThatDebianIgnoresCronTz() {
        assertThat(imported(0, "CRON_TZ=Asia/Tokyo\n@daily /srv/a").err()).contains("Debian");
    }

    @Test
    void aZoneIsNeverGuessed() {
        assertThat(imported(2, "@daily /srv/sweep").err()).contains("line 1", "--zone");
        assertThat(imported(2, "CRON_TZ=CST\n@daily /srv/sweep", "--zone", "UTC")
                        .err())
                .contains("line 1: CRON_TZ");
    }

    @Test
    void whateverALineHoldsTheFileLoads() throws IOException {
        Random random = new Random(1);
        List<String> pieces = List.of(
                "${", "$", "}", "%", "\\", "\"", "'", "#", ": ", " ", "\t", "\u0085", "\u2028", "\u001b", "é", "a", "<",
                ";", "-");
        Supplier<String> noise =
                () -> random.ints(8, 0, pieces.size()).mapToObj(pieces::get).collect(Collectors.joining());
        String crontab = IntStream.range(0, 100)
                .mapToObj(i -> "A=" + noise.get() + "\n@daily " + noise.get() + "x\n!" + noise.get() + "\n")
                .collect(Collectors.joining());
        Path file = Files.writeString(
                home.resolve("windlass.yaml"),
                imported(1, crontab, "--zone", "UTC").out());
        assertThat(Config.load(file, Map.of()).schedules()).hasSize(100);
    }

    private static Cli.Result imported(int code, String crontab, String... options) {
        return Cli.BARE
                .stdin(crontab)
                .exits(
                        code,
                        Stream.concat(Stream.of("schedules", "import", "-"), Stream.of(options))
                                .toArray(String[]::new));
    }

    private static JsonNode tree(Cli.Result result) throws IOException {
        return new YAMLMapper().readTree(result.out());
    }
}
