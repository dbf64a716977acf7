package dev.floe.engine.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.state.StateFile;
import dev.floe.engine.variable.Overrides;
import dev.floe.engine.worker.WorkerCore;
import org.junit.jupiter.api.Test;

class ProgressTest {
    // The tcp transport looks at the descriptors late in every poll, and that takes the wake-up away.
    @Test
    void aPostedTaskKeepsTheWorkerAwakeAfterItsWakeUpIsGone() {
        StateFile.current().retain();
        WorkerCore core = new WorkerCore(0, 1, true, false, Overrides.NONE);
        try {
            assertThat(core.progress.arm()).as("idle at first").isTrue();
            core.progress.disarm();
            core.progress.post(() -> {});
            core.pollDescriptors();
            assertThat(core.progress.arm()).as("idle with a task waiting").isFalse();
        } finally {
            core.close();
            core.hangUp();
            core.freeRows();
            StateFile.current().release();
        }
    }
}
