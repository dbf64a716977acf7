package dev.floe.probes.symbols;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** What kind of ELF file a path holds. */
public enum Elf {
    NONE,
    /** A program that is loaded at fixed addresses. */
    FIXED,
    /** A shared library or position-independent program. */
    RELOCATABLE,
    CORE;

    private static final byte[] MAGIC = {0x7f, 'E', 'L', 'F'};

    /** Whether it is a program or a shared library. */
    public boolean isProgram() {
        return this == FIXED || this == RELOCATABLE;
    }

    public static Elf of(Path path) throws IOException {
        // Reading from a pipe would take its first bytes away.
        if (!Files.isRegularFile(path) || !Files.isReadable(path)) return NONE;
        try (InputStream in = Files.newInputStream(path)) {
            byte[] header = in.readNBytes(18);
            if (header.length < 18 || !Arrays.equals(header, 0, 4, MAGIC, 0, 4)) return NONE;
            boolean littleEndian = header[5] == 1;
            return switch (header[littleEndian ? 16 : 17]) {
                case 2 -> FIXED;
                case 3 -> RELOCATABLE;
                case 4 -> CORE;
                default -> NONE;
            };
        }
    }
}
