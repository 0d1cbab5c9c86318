package dev.landfall;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter().importPath("target/classes");

    /** Each package, and the others that it may use. {@code cli} may use any. */
    private static final Map<String, String> USES = Map.of(
            "store", "",
            "avro", "",
            "connect", "avro",
            "registry", "store avro",
            "converter", "registry connect avro",
            "table", "avro",
            "input", "table connect avro",
            "format", "table avro",
            "commit", "store table avro",
            "sink", "store avro connect table input format commit");

    @Test
    void eachPackageUsesOnlyThoseListed() {
        USES.forEach((name, uses) -> noClasses()
                .that()
                .resideInAnyPackage(packages(name))
                .should()
                .dependOnClassesThat(
                        resideInAPackage("dev.landfall..").and(not(resideInAnyPackage(packages(name + " " + uses)))))
                .allowEmptyShould(true)
                .check(PRODUCT));
    }

    @Test
    void everyPackageIsListed() {
        classes()
                .should()
                .resideInAnyPackage(packages("cli " + String.join(" ", USES.keySet())))
                .check(PRODUCT);
    }

    @Test
    void theStoreAndTheCommitProtocolKnowNothingOfConnect() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("store commit"))
                .should()
                .dependOnClassesThat(resideInAPackage("org.apache.kafka..")
                        .and(not(resideInAPackage("org.apache.kafka.common.config.."))))
                .check(PRODUCT);
    }

    @Test
    void onlyKafkasPublicApiIsUsed() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.kafka.common.utils..", "org.apache.kafka..internals..")
                .check(PRODUCT);
    }

    private static String[] packages(String names) {
        return Stream.of(names.split(" "))
                .map(name -> "dev.landfall." + name + "..")
                .toArray(String[]::new);
    }
}
