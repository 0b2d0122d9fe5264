package dev.windlass.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.RedisClient;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.Handle;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.util.ReflectionUtils;

/**
 * The libraries are compiled against newer versions than Spring Boot gives them. A call that exists only in those would fail
 * when it is first made, which may be in the middle of a failover. So every call is looked up here.
 */
class OldestLibrariesTest {
    private static final List<String> MANAGED =
            List.of("io/lettuce/", "io/netty/", "reactor/", "tools/jackson/", "io/micrometer/", "org/slf4j/");

    private record Use(String owner, String name, String descriptor) {
        boolean links() {
            try {
                Class<?> type = Class.forName(owner.replace('/', '.'), false, Use.class.getClassLoader());
                return members(type).anyMatch((name + descriptor)::equals);
            } catch (ClassNotFoundException | NoClassDefFoundError e) {
                return false;
            }
        }

        private static Stream<String> members(Class<?> type) {
            Stream<String> constructors =
                    Stream.of(type.getDeclaredConstructors()).map(it -> "<init>" + Type.getConstructorDescriptor(it));
            Stream<String> methods = Stream.of(ReflectionUtils.getAllDeclaredMethods(type), type.getMethods())
                    .flatMap(Stream::of)
                    .map(it -> it.getName() + Type.getMethodDescriptor(it));
            Stream<String> fields =
                    Stream.of(type.getFields()).map(it -> it.getName() + Type.getDescriptor(it.getType()));
            return Stream.of(constructors, methods, fields).flatMap(names -> names);
        }
    }

    @Test
    void theseTestsRunOnTheOldVersions() {
        assertThat(RedisClient.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .getPath())
                .contains("lettuce-core-7.8.");
        assertThat(tools.jackson.databind.cfg.PackageVersion.VERSION.toString()).startsWith("3.1.");
        assertThat(new Use("io/netty/channel/EventLoopGroup", "absentMethod", "()V").links())
                .isFalse();
    }

    @Test
    void everyCallLinks() throws IOException {
        Set<Use> uses = new HashSet<>();
        for (Resource file :
                new PathMatchingResourcePatternResolver().getResources("classpath*:dev/windlass/**/*.class")) {
            new ClassReader(file.getContentAsByteArray()).accept(collecting(uses), ClassReader.SKIP_DEBUG);
        }
        uses.removeIf(use -> MANAGED.stream().noneMatch(use.owner()::startsWith));

        assertThat(uses).anyMatch(use -> use.owner().startsWith("io/lettuce/core/cluster/"));
        assertThat(uses.stream().filter(use -> !use.links())).isEmpty();
    }

    private static ClassVisitor collecting(Set<Use> uses) {
        MethodVisitor code = new MethodVisitor(SpringAsmInfo.ASM_VERSION) {
            @Override
            public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean onInterface) {
                uses.add(new Use(owner, name, descriptor));
            }

            @Override
            public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
                uses.add(new Use(owner, name, descriptor));
            }

            @Override
            public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
                for (Object argument : arguments) {
                    if (argument instanceof Handle reference) {
                        uses.add(new Use(reference.getOwner(), reference.getName(), reference.getDesc()));
                    }
                }
            }
        };
        return new ClassVisitor(SpringAsmInfo.ASM_VERSION) {
            @Override
            public MethodVisitor visitMethod(
                    int access, String name, String descriptor, String generic, String[] thrown) {
                return code;
            }
        };
    }
}
