package dev.windlass.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** The rules of the manual's page on the architecture. This module sees all the others, so they are checked here. */
class ArchitectureTest {
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/testing/"))
            .importPackages("dev.windlass");

    /** The packages of {@code common}. Each may use only those before it; the last is the client itself. */
    private static final List<String> LAYERS = List.of(
            "error",
            "json",
            "health",
            "internal.redis",
            "cron",
            "retry",
            "audit",
            "queue",
            "job",
            "attempt",
            "dlq",
            "event",
            "schedule",
            "series",
            "check",
            "trace",
            "metrics",
            "");

    private static final Map<String, Set<String>> MODULES = Map.of(
            "common", Set.of(),
            "localredis", Set.of(),
            "worker", Set.of("common"),
            "scheduler", Set.of("common"),
            "api", Set.of("common"),
            "jdbc", Set.of("common", "worker"),
            "cli", Set.of("common", "localredis", "worker", "scheduler", "api", "jdbc"));

    private static String layerOf(JavaClass type) {
        String name =
                type.getPackageName().replaceFirst("^dev\\.windlass\\.?", "").replace("internal.json", "json");
        return name.startsWith("internal.") ? name : name.replaceFirst("\\..*", "");
    }

    private static String moduleOf(JavaClass type) {
        return MODULES.containsKey(layerOf(type)) ? layerOf(type) : "common";
    }

    private static List<String> usesThatBreak(BiFunction<JavaClass, JavaClass, Boolean> allowed) {
        return CODE.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass().getPackageName().startsWith("dev.windlass"))
                .filter(use -> !allowed.apply(use.getOriginClass(), use.getTargetClass()))
                .map(use -> use.getOriginClass().getName() + " uses "
                        + use.getTargetClass().getName())
                .distinct()
                .toList();
    }

    @Test
    void aModuleUsesOnlyThoseThatItIsMeantTo() {
        assertThat(CODE.stream().map(ArchitectureTest::moduleOf).collect(Collectors.toSet()))
                .isEqualTo(MODULES.keySet());
        assertThat(usesThatBreak((from, to) -> moduleOf(from).equals(moduleOf(to))
                        || MODULES.get(moduleOf(from)).contains(moduleOf(to))))
                .isEmpty();
    }

    @Test
    void aPackageOfCommonUsesOnlyThoseBeforeIt() {
        assertThat(CODE.stream().filter(type -> moduleOf(type).equals("common")).map(ArchitectureTest::layerOf))
                .isSubsetOf(LAYERS);
        assertThat(usesThatBreak((from, to) -> !moduleOf(from).equals("common")
                        || LAYERS.indexOf(layerOf(to)) <= LAYERS.indexOf(layerOf(from))))
                .isEmpty();
    }

    @Test
    void onlyCommonsInternalsAreSharedBetweenModules() {
        assertThat(usesThatBreak((from, to) -> !to.getPackageName().contains(".internal")
                        || moduleOf(to).equals("common")
                        || moduleOf(to).equals(moduleOf(from))))
                .isEmpty();
    }

    @Test
    void onePackageKnowsLettuce() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.windlass.internal.redis")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.lettuce..")
                .check(CODE);
    }

    @Test
    void theLibrariesKnowNoFrameworkAndNoFile() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.windlass.api..", "dev.windlass.cli..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.micronaut..", "picocli..", "org.yaml..", "tools.jackson.dataformat..", "ch.qos.logback..")
                .check(CODE);
    }

    @Test
    void runningAnAttemptDoesNoRedisWork() {
        classes()
                .that()
                .haveNameMatching(".*\\.(AttemptRunner|RunningAttempt)")
                .should()
                .onlyDependOnClassesThat()
                .haveNameNotMatching(".*\\.(Redis|Claims|RedisJournal|Windlass)")
                .check(CODE);
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(CODE.stream()
                        .map(JavaClass::getPackage)
                        .filter(found -> !found.isAnnotatedWith(NullMarked.class))
                        .map(found -> found.getName())
                        .distinct())
                .isEmpty();
    }
}
