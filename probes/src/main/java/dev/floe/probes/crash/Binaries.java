package dev.floe.probes.crash;

import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.HandlerFrames;
import dev.floe.probes.debug.CoreFile;
import dev.floe.probes.symbols.Elf;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where the crashed program's files are.
 *
 * @param exe the program itself
 * @param sysroot stands for the crashed host's root folder
 * @param folders searched by file name
 */
public record Binaries(@Nullable Path exe, @Nullable Path sysroot, List<Path> folders) {
    Optional<Path> find(Frame frame) throws IOException {
        try {
            for (Path candidate : candidates(frame)) {
                if (Elf.of(candidate).isProgram()) return Optional.of(candidate);
            }
            return Optional.empty();
        } catch (InvalidPathException _) {
            return Optional.empty();
        }
    }

    Path programOf(CoreFile core) throws IOException {
        if (exe != null) return CoreFile.requireProgram(exe);
        return core.program(dumped -> {
            List<Path> places = new ArrayList<>();
            for (Path folder : folders) places.add(folder.resolve(String.valueOf(dumped.getFileName())));
            places.add(sysroot == null ? dumped : Path.of(sysroot.toString(), dumped.toString()));
            return places;
        });
    }

    private List<Path> candidates(Frame frame) {
        String module = String.valueOf(frame.module());
        List<Path> candidates = new ArrayList<>();
        if (exe != null && exe.endsWith(frame.library())) candidates.add(exe);
        for (Path folder : folders) candidates.add(folder.resolve(frame.library()));
        if (sysroot != null) {
            candidates.add(Path.of(sysroot.toString(), module));
        } else if (!HandlerFrames.isLibc(frame) && !module.startsWith("\\\\") && !module.startsWith("//")) {
            // Every host has a libc at the log's path, and it is rarely the one that crashed.
            candidates.add(Path.of(module));
        }
        return candidates;
    }
}
