package dev.floe.cli.packaging;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** Just enough of an MPI and a compiler for {@code floe watch} to take its usual way. The machine may have neither. */
final class StandInMpi {
    private StandInMpi() {}

    /** Puts {@code mpiexec}, a program {@code app} and the tools into the prefix's {@code bin}. */
    static void install(Path prefix) throws IOException {
        Path header = Files.createDirectories(prefix.resolve("include")).resolve("mpi.h");
        Files.writeString(header, "#define OPEN_MPI 1\n");
        Path library =
                Files.createFile(Files.createDirectories(prefix.resolve("lib")).resolve("libmpi.so.40"));
        Path bin = Files.createDirectories(prefix.resolve("bin"));
        writeProgram(bin.resolve("app"), "");
        writeProgram(
                bin.resolve("ldd"),
                "#!/bin/sh\necho \"libmpi.so.40 => ${0%/*}/../lib/" + library.getFileName() + " (0x0)\"\n");
        writeProgram(bin.resolve("gcc"), "#!/bin/sh\nwhile [ \"$1\" != -o ]; do shift; done\necho >\"$2\"\n");
        // It cannot start, because a JVM that has become its job never finishes the list of its classes.
        writeProgram(bin.resolve("mpiexec"), "#!/nonexistent\n");
    }

    private static void writeProgram(Path file, String text) throws IOException {
        Files.setPosixFilePermissions(Files.writeString(file, text), PosixFilePermissions.fromString("rwx------"));
    }
}
