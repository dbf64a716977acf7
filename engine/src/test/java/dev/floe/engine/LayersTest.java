package dev.floe.engine;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.floe.plugin.QueueTransport;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LayersTest {
    private static final JavaClasses ENGINE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.floe.engine");

    /** Lowest first. A subpackage that is not listed belongs to its parent's layer; the root package is last. */
    private static final List<String> LAYERS = List.of(
            "api",
            "spi",
            "text",
            "os",
            "variable",
            "schema",
            "state",
            "event",
            "fault.report",
            "fault",
            "component",
            "memory.guard",
            "memory.hook",
            "memory",
            "memory.pool",
            "memory.cache",
            "memory.buffer",
            "memory.region",
            "ring",
            "datatype",
            "transport",
            "protocol.wire",
            "protocol.rows",
            "protocol",
            "protocol.waiting",
            "protocol.rendezvous",
            "protocol.tag",
            "protocol.am",
            "protocol.rma",
            "protocol.stream",
            "collective",
            "transport.self",
            "transport.shm",
            "transport.tcp",
            "transport.ofi",
            "worker",
            "bootstrap",
            "tool",
            "control",
            "catalog",
            "");

    @Test
    void noPackageUsesALaterOne() {
        List<String> upward = new ArrayList<>();
        for (JavaClass type : ENGINE) {
            for (Dependency dependency : type.getDirectDependenciesFromSelf()) {
                JavaClass target = dependency.getTargetClass().getBaseComponentType();
                if (target.getName().startsWith("dev.floe.") && layerOf(target) > layerOf(type))
                    upward.add(dependency.getDescription());
            }
        }
        assertThat(ENGINE.contain(Floe.class)).isTrue();
        assertThat(upward).isEmpty();
    }

    @Test
    void protocolsKnowNoTransport() {
        noClasses()
                .that()
                .resideInAnyPackage("..engine.protocol..", "..engine.collective..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..engine.transport.*..")
                .check(ENGINE);
    }

    @Test
    void theTestsPlugInUsesOnlyWhatIsExported() {
        String[] visible = {"java..", "org.jspecify..", "dev.floe.plugin", "dev.floe.engine.api", "dev.floe.engine.spi"
        };
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(visible)
                .check(new ClassFileImporter().importPackagesOf(QueueTransport.class));
    }

    private static int layerOf(JavaClass type) {
        String name = type.getPackageName().replaceFirst("^dev\\.floe\\.engine\\.?", "");
        while (!LAYERS.contains(name)) {
            assertThat(name).as("a package with no layer").contains(".");
            name = name.substring(0, name.lastIndexOf('.'));
        }
        return LAYERS.indexOf(name);
    }
}
