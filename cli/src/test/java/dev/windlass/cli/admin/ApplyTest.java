package dev.windlass.cli.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.cli.Cli;
import dev.windlass.event.Subscription;
import dev.windlass.job.NewJob;
import dev.windlass.queue.QueueSettings;
import dev.windlass.schedule.ScheduleInfo;
import dev.windlass.testing.Namespace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ApplyTest {
    private static final String SHOP = """
            owner: shop
            queues:
              mail: {maxAttempts: 5, http: {url: "${UNSET}"}}
            schedules:
              nightly: {queue: mail, cron: "0 3 * * *", pingUrl: "${UNSET}"}
            subscriptions:
              user.created: [mail]
            """;

    @RegisterExtension
    final Namespace namespace = new Namespace();

    @TempDir
    Path dir;

    private final Windlass windlass = namespace.connect();
    private final Cli cli = Cli.on(namespace);

    @Test
    void applyingUndoesAnOperatorsChangeAndThenHasNothingToDo() throws IOException {
        assertThat(cli.ok("apply", file(SHOP)).out())
                .contains("create queue mail: maxAttempts 10 -> 5", "create schedule nightly", "Made 3 changes.");
        windlass.queues().update("mail", QueueSettings.NONE.maxAttempts(2).maxRunning(7));

        assertThat(cli.ok("apply", file(SHOP), "--json")
                        .json()
                        .at("/items/0/detail")
                        .asString())
                .isEqualTo("maxAttempts 2 -> 5");

        assertThat(windlass.queues().get("mail").settings())
                .isEqualTo(QueueSettings.NONE.maxAttempts(5).maxRunning(7));
        assertThat(cli.ok("apply", file(SHOP)).out()).isEqualTo("Nothing to change.\n");
    }

    @Test
    void aDryRunAndABadFileWriteNothing() throws IOException {
        assertThat(cli.ok("apply", file(SHOP), "--dry-run").out()).contains("Would make 3 changes.");
        assertThat(cli.exits(2, "apply", file(SHOP + "  other: ['${UNSET}']")).err())
                .contains("UNSET is not set");

        assertThat(windlass.queues().names()).isEmpty();
        assertThat(windlass.schedules().stream()).isEmpty();
        assertThat(windlass.subscriptions().list()).isEmpty();
    }

    @Test
    void pruningRemovesOnlyTheOwnersThingsAndNoJob() throws IOException {
        cli.ok("apply", file(SHOP));
        cli.ok(
                "apply",
                file(SHOP.replace("shop", "blog")
                        .replace("mail", "post")
                        .replace("nightly", "daily")
                        .replace("user", "post")));
        windlass.enqueue(NewJob.of("mail", 1));
        assertThat(cli.ok("apply", file("owner: shop")).out()).isEqualTo("Nothing to change.\n");
        assertThat(cli.exits(2, "apply", file(""), "--prune").err()).contains("needs an owner");

        assertThat(cli.ok("apply", file("owner: shop"), "--prune").out()).contains("Made 3 changes.");

        assertThat(windlass.schedules().stream()).extracting(ScheduleInfo::id).containsExactly("daily");
        assertThat(windlass.subscriptions().list())
                .extracting(Subscription::type)
                .containsExactly("post.created");
        assertThat(windlass.queues().list())
                .extracting(queue -> queue.settings().maxAttempts())
                .containsExactly(10, 5);
        assertThat(windlass.queues().get("mail").counts().waiting()).isEqualTo(1);
    }

    private String file(String yaml) throws IOException {
        return Files.writeString(dir.resolve("windlass.yaml"), yaml).toString();
    }
}
