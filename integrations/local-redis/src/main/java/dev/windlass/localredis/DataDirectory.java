package dev.windlass.localredis;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A server's directory, locked because two servers that append to one file would corrupt it. */
record DataDirectory(Path path, boolean temporary, FileChannel lock) implements AutoCloseable {
    /** Asked before the file lock, since closing a second channel to a file drops this process's lock on it. */
    private static final Set<Path> IN_USE = ConcurrentHashMap.newKeySet();

    static DataDirectory createTemporary() throws IOException {
        return locked(Files.createTempDirectory("windlass-redis-").toRealPath(), true);
    }

    static DataDirectory at(Path path) throws IOException {
        return locked((Files.isDirectory(path) ? path : Files.createDirectories(path)).toRealPath(), false);
    }

    private static synchronized DataDirectory locked(Path path, boolean temporary) throws IOException {
        if (!IN_USE.contains(path)) {
            var lock = FileChannel.open(path.resolve("redis.lock"), CREATE, WRITE);
            if (lock.tryLock() != null) {
                IN_USE.add(path);
                return new DataDirectory(path, temporary, lock);
            }
            lock.close();
        }
        throw new IllegalStateException(
                "another Redis keeps its data in " + path + ": stop it, or use another directory");
    }

    @Override
    public void close() {
        try {
            lock.close();
            IN_USE.remove(path);
            if (temporary) {
                try (var files = Files.walk(path)) {
                    for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                        Files.deleteIfExists(file);
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException("could not release " + path, e);
        }
    }
}
