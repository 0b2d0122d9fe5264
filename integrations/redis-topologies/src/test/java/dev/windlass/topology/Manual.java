package dev.windlass.topology;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The commands that the manual tells operators to run, with a test's namespace and password. */
final class Manual {
    private Manual() {}

    static String[] aclOfServers(String namespace, String password) {
        return acl(0, password).replace("windlass:*", namespace + ":*").split("\\s+");
    }

    static String[] aclOfSentinels(String password) {
        return acl(1, password).split("\\s+");
    }

    private static String acl(int position, String password) {
        try {
            return Pattern.compile("(?m)^ACL SETUSER .*")
                    .matcher(Files.readString(Path.of("../../docs/redis.md")))
                    .results()
                    .toList()
                    .get(position)
                    .group()
                    .replace("PASSWORD", password);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
