package dev.floe.probes.monitor;

import dev.floe.probes.os.OwnFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The monitor for a program that calls UCP itself, whose user may have no MPI and no header of UCX. */
public final class UcpMonitor {
    private static final List<String> FLAGS = List.of(
            "-DFLOE_UCP_CALLS", "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections", "-Wl,--no-undefined");

    private UcpMonitor() {}

    public static MonitorBuild build(Path cache, List<String> extraFlags) throws IOException {
        byte[] text = OwnFiles.resource(UcpMonitor.class, "no_mpi.h").getBytes(StandardCharsets.UTF_8);
        Path folder = cache.resolve("no-mpi-" + Integer.toHexString(Arrays.hashCode(text)));
        Path header = folder.resolve("mpi.h");
        // A header that was written anew would have the monitor built anew.
        if (!Files.exists(header)) {
            Path draft = Files.createTempFile(Files.createDirectories(folder), "draft-", "");
            Files.move(Files.write(draft, text), header, StandardCopyOption.ATOMIC_MOVE);
        }
        return new MonitorBuild(
                new MpiHeaders(MpiFamily.MPICH, header, List.of(folder)),
                Stream.concat(FLAGS.stream(), extraFlags.stream()).toList());
    }
}
