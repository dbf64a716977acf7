package dev.floe.engine.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import dev.floe.testing.contract.Party;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In a mount namespace of its own, so that the small file system vanishes with the process. */
class FullFileSystemIT {
    @TempDir
    Path folder;

    private Child.Result runOn(String size, String selection) {
        Needs.root();
        List<String> command = new ArrayList<>(List.of(
                Needs.program("unshare").toString(),
                "--mount",
                "sh",
                "-c",
                "mount -t tmpfs -o size=$1,mode=700 tmpfs \"$0\" && shift && exec \"$@\"",
                folder.toString(),
                size));
        command.addAll(Child.java(ToItself.class));
        return Child.run(
                Map.of(
                        "FLOE_DIR",
                        folder.resolve("state").toString(),
                        "FLOE_MCA_transport_shm_directory",
                        folder.toString(),
                        "FLOE_MCA_transport",
                        selection),
                command);
    }

    @ParameterizedTest
    @ValueSource(strings = {"4k", "400k"})
    void trafficFallsBackToTcpAndSaysSo(String size) {
        Child.Result result = runOn(size, "shm,tcp");
        assertThat(result.out()).as(result.err()).contains("went through tcp");
        assertThat(result.err()).containsPattern("\\d+ bytes needed, \\d+ free").contains("Falling back to tcp");
    }

    @Test
    void withNoOtherTransportTheRequestFails() {
        Child.Result result = runOn("400k", "shm");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("no transport reaches it").containsPattern("shm: .* bytes needed");
    }

    public static final class ToItself {
        public static void main(String[] arguments) {
            try (Job job = Floe.join()) {
                job.send(0, 1, Party.word(1));
                job.receive(0, 1, Party.word(0));
                System.out.println("went through " + job.endpoint(0).transport());
            }
        }
    }
}
