package dev.floe.tui;

import dev.floe.engine.bootstrap.JobFolder;
import dev.floe.engine.state.ProcessRow;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.process.LocalSource;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Stencil;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A {@link Stencil} job whose ranks freeze at a fault. They are started as {@code floe run} would start them. */
record StencilJob(Path folder, List<Child> ranks) implements AutoCloseable {
    static StencilJob start(Path folder, int size) throws IOException {
        JobFolder meeting = new JobFolder(Files.createDirectory(folder.resolve("job")));
        StencilJob job = new StencilJob(folder, new ArrayList<>());
        for (int rank = 0; rank < size; rank++) {
            List<String> command = new ArrayList<>(List.of(
                    "sh",
                    "-c",
                    "echo $$ > \"$0\"; exec \"$@\"",
                    meeting.pid(rank).toString()));
            command.addAll(Child.java(Stencil.class, folder.toString()));
            command.add(command.indexOf("-cp"), "-D" + ProcessRow.NAME_PROPERTY + "=stencil");
            // A fault's report looks for the source below the working folder.
            ProcessBuilder builder = new ProcessBuilder(command).directory(new File("../engine/src/test/java"));
            builder.environment()
                    .putAll(Map.of(
                            "FLOE_DIR",
                            job.state().toString(),
                            "FLOE_MCA_fault_action",
                            "freeze",
                            JobFolder.FOLDER_VARIABLE,
                            meeting.path().toString(),
                            JobFolder.ID_VARIABLE,
                            "stencil-" + Integer.toHexString(folder.hashCode()),
                            JobFolder.RANK_VARIABLE,
                            Integer.toString(rank),
                            JobFolder.SIZE_VARIABLE,
                            Integer.toString(size)));
            job.ranks.add(Child.start(builder));
        }
        Await.until(
                () -> "the job did not start: " + job.ranks.getFirst().err(),
                () -> new LocalSource(job.state())
                                .read().jobs().stream()
                                        .flatMap(each -> each.processes().stream())
                                        .filter(process -> process.traffic().messagesSent() > 20)
                                        .count()
                        == size);
        return job;
    }

    Path state() {
        return folder.resolve("state");
    }

    ProcessState rank(int rank) {
        // A reading also holds the MPI jobs that happen to run on this host.
        return new LocalSource(state())
                .read().processes().stream()
                        .filter(process -> process.job().equals("stencil") && process.rank() == rank)
                        .findFirst()
                        .orElseThrow();
    }

    /** Gives the job the order {@code fail} or {@code end}. */
    void order(String order) throws IOException {
        Files.createFile(folder.resolve(order));
    }

    @Override
    public void close() {
        ranks.forEach(Child::close);
    }
}
