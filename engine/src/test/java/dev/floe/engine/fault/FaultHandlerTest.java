package dev.floe.engine.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.Floe;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.state.StateFile;
import dev.floe.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FaultHandlerTest {
    @Test
    void aStepThatFailsDoesNotCostTheLaterOnes(@TempDir Path folder) {
        Child.Result result = Child.run(
                Map.of("FLOE_DIR", folder.toString(), "FLOE_MCA_fault_action", "backtrace,snapshot"),
                Child.java(Obstructed.class));
        assertThat(result.err()).contains("Cause: on purpose", "the fault handler failed with", "ran: snapshot");
        assertThat(result.out()).isEqualTo("the second listener ran\n");
    }

    static final class Obstructed {
        public static void main(String[] arguments) throws IOException {
            Floe.openWorker().close();
            System.setProperty(ToolCommands.PROPERTY, "echo ran:");
            // Saving the stacks then fails, as it does on a full disk.
            Files.createDirectory(FloeDirectory.companion(StateFile.current().path(), CompanionFiles.STACKS + ".new"));
            Faults.addListener(_ -> {
                throw new IllegalStateException("the first listener fails");
            });
            Faults.addListener(_ -> System.out.println("the second listener ran"));
            Faults.violation("on purpose");
        }
    }
}
