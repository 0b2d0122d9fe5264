package dev.windlass.cli.serve;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.cli.config.Resources;
import dev.windlass.error.ConflictException;
import dev.windlass.internal.json.Validation;
import dev.windlass.localredis.LocalRedis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The Redis that {@code dev} starts if its address is on this machine and nothing answers there. */
final class DevRedis {
    private static final Logger LOG = LoggerFactory.getLogger(DevRedis.class);
    private static final Pattern LOCAL =
            Pattern.compile("redis://(?:127\\.0\\.0\\.1|localhost)(?::([1-9]\\d{0,4}))?(?:/\\d*)?");
    private static final Path DATA = Path.of(".windlass");

    private DevRedis() {}

    static void ensure(String url, Resources resources) {
        Matcher local = LOCAL.matcher(url);
        if (!local.matches()) {
            return;
        }
        int port = Validation.range("redis", Integer.parseInt(requireNonNullElse(local.group(1), "6379")), 1, 65_535);
        if (LocalRedis.answers("127.0.0.1", port)) {
            return;
        }
        try {
            Files.writeString(Files.createDirectories(DATA).resolve(".gitignore"), "*\n");
            LocalRedis redis = resources.add(LocalRedis.builder()
                    .port(port)
                    .directory(DATA)
                    .durable()
                    .withoutShutdownHook()
                    .start());
            LOG.info("Started Redis at {}, with its data in {}", redis.url(), DATA.toAbsolutePath());
        } catch (IOException e) {
            throw new ConflictException("cannot keep Redis's data in " + DATA.toAbsolutePath() + ": " + e);
        } catch (IllegalStateException e) {
            throw new ConflictException(String.valueOf(e.getMessage()).replace('\n', ' '));
        }
    }
}
