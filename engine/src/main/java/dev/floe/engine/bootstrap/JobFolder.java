package dev.floe.engine.bootstrap;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * The private folder in which {@code floe run} and its ranks meet. Files rather than a socket, so that nobody has to
 * be awake to answer.
 */
public record JobFolder(Path path) {
    public static final String FOLDER_VARIABLE = "FLOE_JOB_FOLDER";
    public static final String ID_VARIABLE = "FLOE_JOB_ID";
    public static final String RANK_VARIABLE = "FLOE_RANK";
    public static final String SIZE_VARIABLE = "FLOE_SIZE";

    /** Makes the folder among the temporary files, so that a full {@code /dev/shm} does not stop a job from starting. */
    public static JobFolder create(String jobId) {
        String temporary = System.getenv().getOrDefault("TMPDIR", "");
        Path parent = Path.of(temporary.isEmpty() ? System.getProperty("java.io.tmpdir") : temporary);
        try {
            return new JobFolder(Files.createDirectory(
                    parent.toAbsolutePath().resolve("floe-job-" + jobId),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"))));
        } catch (IOException e) {
            throw new FloeException(
                    "cannot make a folder in " + parent + " (" + Text.reason(e) + "). Set TMPDIR to another", e);
        }
    }

    /** Holds the pid of a living rank. */
    public Path pid(int rank) {
        return path.resolve(rank + ".pid");
    }

    /** Exists while a rank has a job open. */
    public Path joined(int rank) {
        return path.resolve(rank + ".joined");
    }

    /** Says how a rank ended, in words that follow "rank 3". */
    public Path ended(int rank) {
        return path.resolve(rank + ".ended");
    }

    Path address(int rank, int round) {
        return path.resolve(rank + ".address." + round);
    }

    /** Writes a file so that a reader sees all of it or none. */
    public static void publish(Path file, byte[] content) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + ".draft");
        Files.write(draft, content);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
