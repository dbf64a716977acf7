package dev.floe.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.os.ProcessIdentity;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class DescendantsTest {
    @Test
    void aKillReturnsWhenTheProcessIsDeadEvenIfNobodyReapsIt() throws IOException {
        Process parent = new ProcessBuilder("sh", "-c", "sleep 300 & echo $!; exec sleep 300").start();
        try {
            long pid = Long.parseLong(parent.inputReader().readLine());
            ProcessIdentity identity = ProcessIdentity.of(pid);
            List<ProcessHandle> child = List.of(ProcessHandle.of(pid).orElseThrow());
            Descendants.kill(child);
            assertThat(identity.liveness()).isEqualTo(ProcessIdentity.Liveness.DEAD);
            // The test's own deadline ends this wait if it takes the zombie for a living process.
            Descendants.awaitEnd(child, Duration.ofHours(1));
        } finally {
            parent.destroyForcibly();
        }
    }
}
