package dev.floe.cli.debug;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.cli.Cli;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NativeProcessesIT {
    @TempDir
    Path folder;

    @BeforeEach
    void needsGdb() {
        Needs.program("gdb");
    }

    @Test
    void marksTheProcessThatUcxFrozeAndLandsOnItsFaultingFrame() throws IOException {
        Path program = CSource.compileAgainst(Needs.library("ucx"), "frozen_ucx", folder, "-lucp");
        Scene scene = new Scene(folder);
        Map<String, String> environment = Map.of(
                "UCX_HANDLE_ERRORS", "freeze", "FLOE_DIR", scene.stateFolder().toString());
        try (Child frozen = Child.start(environment, List.of(program.toString()))) {
            frozen.awaitOutput("frozen");
            String pid = Long.toString(frozen.pid());

            Await.until("it shows as frozen", () -> scene.phases().equals(List.of("frozen")));
            assertThat(scene.tool("why").out()).contains("peer-frozen", "frozen_ucx.c:3");
            assertThat(scene.tool("resume").err()).contains("UCX froze rank 0", "floe kill");
            assertThat(scene.attach("print where\n").out()).contains("$1 = (int *) 0x0");

            assertThat(Cli.call("stacks", pid).out())
                    .containsSubsequence("main (frozen_ucx.c:", "scribble (frozen_ucx.c:3)\n  ^ fault in", "UCX froze")
                    .doesNotContain("ucs_");

            try (Child gdb = Cli.start(Map.of(), "attach", pid)) {
                gdb.type("print value\n");
                gdb.awaitOutput("$1 = 42");
                assertThat(Cli.call("stacks", pid).out()).contains("traces it already");
                assertThat(gdb.finish().status()).isZero();
            }

            Child.Result withoutGdb = Cli.run(Map.of("PATH", folder.toString()), "attach", pid);
            assertThat(withoutGdb.status()).isEqualTo(2);
            assertThat(withoutGdb.err()).contains("need gdb", "apt install gdb");
        }
    }
}
