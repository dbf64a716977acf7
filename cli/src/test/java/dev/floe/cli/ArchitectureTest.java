package dev.floe.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.floe.cli.kit.FloeCommand;
import org.junit.jupiter.api.Test;

/** The rules that span modules. The engine's layers have a test of their own. */
class ArchitectureTest {
    private static final JavaClasses FLOE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("dev.floe");

    @Test
    void noPackagesFormACycle() {
        slices().matching("dev.floe.(**)").should().beFreeOfCycles().check(FLOE);
    }

    @Test
    void noCommandKnowsTheListOfCommands() {
        noClasses()
                .that()
                .areAssignableTo(FloeCommand.class)
                .and()
                .areTopLevelClasses()
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Commands.class)
                .check(FLOE);
    }
}
