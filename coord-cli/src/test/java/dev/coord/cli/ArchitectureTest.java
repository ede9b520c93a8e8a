package dev.coord.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The arrows between modules point one way. */
class ArchitectureTest {
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/dev/coord/servers/"))
            .importPackages("dev.coord");
    private static final Pattern MODULE =
            Pattern.compile("dev\\.coord\\.(core|git|github|runtime|workflow|cli|testkit|store\\.\\w+)(\\..*)?");

    @ParameterizedTest
    @CsvSource({
        "api,''",
        "core,''",
        "git,''",
        "store.file,''",
        "store.jdbc,''",
        "store.git,git",
        "testkit,core",
        "github,git",
        "workflow,core git runtime",
        "runtime,core git github store.file"
    })
    void aModuleUsesOnlyThoseBeneathIt(String module, String beneath) {
        List<String> allowed = List.of((module + " api " + beneath).split(" "));
        classes()
                .that(in(List.of(module)))
                .should()
                .onlyDependOnClassesThat(
                        in(allowed).or(DescribedPredicate.not(JavaClass.Predicates.resideInAPackage("dev.coord.."))))
                .check(MAIN);
    }

    @Test
    void theApiShowsNoLibrary() {
        classes()
                .that(in(List.of("api")))
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.coord..", "java..", "org.jspecify..", "")
                .check(MAIN);
        noClasses()
                .that(in(List.of("api")))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("java.sql..")
                .check(MAIN);
    }

    @Test
    void coreReachesTheWorldOnlyThroughItsPorts() {
        noClasses()
                .that(in(List.of("core")))
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(
                        Files.class,
                        ProcessBuilder.class,
                        Random.class,
                        LockSupport.class,
                        Executors.class,
                        java.net.Socket.class)
                .orShould()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(Thread.class, "start")
                .check(MAIN);
    }

    @Test
    void theEngineAndTheSimpleMechanismsFormNoCycle() {
        slices().matching("dev.coord.core.(*)..")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(
                        JavaClass.Predicates.resideInAPackage("..core.work.."),
                        JavaClass.Predicates.resideInAPackage("..core.worktree.."))
                .check(MAIN);
    }

    private static DescribedPredicate<JavaClass> in(List<String> modules) {
        return DescribedPredicate.describe("are in " + modules, type -> {
            Matcher module = MODULE.matcher(type.getPackageName());
            return type.getPackageName().startsWith("dev.coord")
                    && modules.contains(module.matches() ? module.group(1) : "api");
        });
    }
}
