package dev.landfall;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.AccessTarget;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.landfall.testing.Downloads;
import java.io.File;
import java.io.IOException;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarFile;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The plugin is compiled against the newest Kafka, and must link on a 3.6 worker. The CLI brings its own client. */
class OldestConnectApiIT {
    private static final Set<String> OLD_API = new TreeSet<>();

    @BeforeAll
    static void readTheOldJars() throws IOException {
        for (File file : Downloads.folder("connect-api-3.6").toFile().listFiles()) {
            try (JarFile jar = new JarFile(file)) {
                JavaClasses old = new ClassFileImporter()
                        .withImportOption(
                                location -> !location.contains("/message/") && !location.contains("/requests/"))
                        .importJar(jar);
                for (JavaClass type : old) {
                    OLD_API.add(type.getName());
                    type.getMembers().forEach(member -> OLD_API.add(signature(member)));
                }
            }
        }
    }

    @Test
    void thePluginUsesNothingThatKafka36Lacks() {
        assertThat(missing(new ClassFileImporter()
                        .withImportOption(location -> !location.contains("/landfall/cli/"))
                        .importPath("target/classes")))
                .isEmpty();
    }

    @Test
    void aNewerMethodIsNoticed() {
        assertThat(missing(new ClassFileImporter().importClasses(TooNew.class)))
                .anyMatch(use -> use.contains("#pluginMetrics"));
    }

    private static final class TooNew {
        Object metrics(SinkTaskContext context) {
            return context.pluginMetrics();
        }
    }

    private static Set<String> missing(JavaClasses classes) {
        Set<String> used = new TreeSet<>();
        for (JavaClass type : classes) {
            type.getDirectDependenciesFromSelf()
                    .forEach(use ->
                            used.add(use.getTargetClass().getBaseComponentType().getName()));
            type.getAccessesFromSelf().forEach(access -> {
                AccessTarget target = access.getTarget();
                target.resolveMember().ifPresent(member -> used.add(signature(member)));
            });
        }
        used.removeIf(name -> !name.startsWith("org.apache.kafka.") || OLD_API.contains(name));
        return used;
    }

    private static String signature(JavaMember member) {
        return member.getOwner().getName() + "#" + member.getName() + member.getDescriptor();
    }
}
