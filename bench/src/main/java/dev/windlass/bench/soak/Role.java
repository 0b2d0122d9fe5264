package dev.windlass.bench.soak;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;

import com.sun.management.UnixOperatingSystemMXBean;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import dev.windlass.localredis.Loopback;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** The stock jar in one of its roles, with a heap of 256 MiB, in a process that ends if it runs out. */
final class Role implements AutoCloseable {
    static final double MIB = 1 << 20;

    final String name;
    final int port;
    final Path log;
    private final Process process;
    private final JMXConnector management;

    /** Returns once the role is ready. It works in the directory, from a copy of the jar that a build cannot disturb. */
    Role(String name, Path directory, Map<String, String> environment) throws IOException {
        this.name = name;
        this.port = Loopback.freePort();
        this.log = directory.resolve(name + ".log");
        Path jar = Files.copy(Path.of("cli/target/windlass.jar"), directory.resolve(name + ".jar"));
        jar.toFile().deleteOnExit();
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder builder = new ProcessBuilder(
                        java,
                        "-Xmx256m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-XX:NativeMemoryTracking=summary",
                        "-jar",
                        jar.toString(),
                        name)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().keySet().removeIf(variable -> variable.startsWith("WINDLASS_"));
        builder.environment().putAll(environment);
        builder.environment().put(name.equals("api") ? "WINDLASS_HTTP_PORT" : "WINDLASS_HEALTH_PORT", "" + port);
        this.process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::kill));
        awaitReady();
        this.management = attach(process.pid());
    }

    @SuppressWarnings("BanJNDI") // The address comes from a process that this one has just started.
    private static JMXConnector attach(long pid) throws IOException {
        try {
            VirtualMachine machine = VirtualMachine.attach(Long.toString(pid));
            String address = machine.startLocalManagementAgent();
            machine.detach();
            return JMXConnectorFactory.connect(new JMXServiceURL(address));
        } catch (AttachNotSupportedException e) {
            throw new IOException(e);
        }
    }

    void awaitReady() {
        Instant deadline = Instant.now().plus(ofMinutes(3));
        while (Client.once(port, "/health/readiness", "") != 200) {
            checkAlive();
            if (Instant.now().isAfter(deadline)) {
                throw new IllegalStateException(name + " is not ready; see " + log);
            }
            LockSupport.parkNanos(ofMillis(100).toNanos());
        }
    }

    void kill() {
        process.destroyForcibly();
    }

    void checkAlive() {
        if (!process.isAlive()) {
            throw new IllegalStateException(name + " has ended with " + process.exitValue() + "; see " + log);
        }
    }

    /** What the process holds after a full collection. */
    Map<Measure, Double> sample() throws IOException {
        checkAlive();
        MBeanServerConnection beans = management.getMBeanServerConnection();
        MemoryMXBean memory = ManagementFactory.getPlatformMXBean(beans, MemoryMXBean.class);
        memory.gc();
        long heap = memory.getHeapMemoryUsage().getUsed();
        long buffers = readDirectMemoryBytes(beans);
        int threads =
                ManagementFactory.getPlatformMXBean(beans, ThreadMXBean.class).getThreadCount();
        long files = ManagementFactory.getPlatformMXBean(beans, UnixOperatingSystemMXBean.class)
                .getOpenFileDescriptorCount();
        return new EnumMap<>(Map.of(
                Measure.HEAP,
                heap / MIB,
                Measure.BUFFERS,
                buffers / MIB,
                Measure.THREADS,
                (double) threads,
                Measure.FILES,
                (double) files));
    }

    /** Netty allocates outside the JVM's buffer pools, so this reads the "Other" category of native memory tracking. */
    private static long readDirectMemoryBytes(MBeanServerConnection beans) throws IOException {
        try {
            Object summary = beans.invoke(
                    new ObjectName("com.sun.management:type=DiagnosticCommand"),
                    "vmNativeMemory",
                    new Object[] {new String[] {"summary", "scale=KB"}},
                    new String[] {String[].class.getName()});
            Matcher other = Pattern.compile("Other \\(reserved=\\d+KB, committed=(\\d+)KB")
                    .matcher(summary.toString());
            if (!other.find()) {
                throw new IOException("expected the category \"Other\" in VM.native_memory, got " + summary);
            }
            return Long.parseLong(other.group(1)) * 1024;
        } catch (JMException e) {
            throw new IOException(e);
        }
    }

    /** The most memory that Linux has had to give the process, in MiB, which is what a container's limit must allow. */
    double peakResident() throws IOException {
        String status = Files.readString(Path.of("/proc", Long.toString(process.pid()), "status"));
        return Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1")) / 1024.0;
    }

    @Override
    public void close() throws IOException {
        try {
            if (process.isAlive()) {
                management.close();
            }
        } finally {
            process.destroy();
            process.onExit().join();
        }
    }
}
