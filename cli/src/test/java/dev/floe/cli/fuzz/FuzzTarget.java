package dev.floe.cli.fuzz;

import dev.floe.engine.catalog.Catalog;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Jazzer's entry points. An input's first byte chooses among the parsers that were asked for. */
public final class FuzzTarget {
    enum Kind {
        FRAMES,
        TCP,
        RING,
        ADDRESS,
        KEY,
        STATE,
        SNAPSHOT,
        PARAMETERS,
        PMI,
        LOG
    }

    private static final PrintStream NOWHERE = new PrintStream(OutputStream.nullOutputStream());
    private static final List<Parser> PARSERS = new ArrayList<>();

    private FuzzTarget() {}

    /** Takes a folder, whose {@code corpus} it seeds, and the parsers' names. */
    public static void fuzzerInitialize(String[] arguments) throws IOException {
        Catalog.declareVariables();
        Path folder = Path.of(arguments[0]);
        int number = 0;
        for (String name : Arrays.copyOfRange(arguments, 1, arguments.length)) {
            Parser parser = open(Kind.valueOf(name), folder.resolve("input"));
            for (byte[] seed : parser.seeds()) {
                ByteBuffer input = ByteBuffer.allocate(1 + seed.length).put((byte) PARSERS.size());
                Files.write(
                        folder.resolve("corpus/seed-" + number++),
                        input.put(seed).array());
            }
            PARSERS.add(parser);
        }
    }

    private static Parser open(Kind kind, Path scratch) throws IOException {
        return switch (kind) {
            case FRAMES -> new ProtocolFrames();
            case TCP -> new Wires.Tcp();
            case RING -> new Wires.Ring();
            case ADDRESS -> new Wires.Address();
            case KEY -> new Wires.Key();
            case STATE -> new StateFiles();
            case SNAPSHOT -> new Snapshots(scratch);
            case PARAMETERS -> new ParameterFiles(scratch);
            case PMI -> new Wires.Pmi();
            case LOG -> new CrashLogs();
        };
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        if (input.length == 0) return;
        PrintStream err = System.err;
        System.setErr(NOWHERE);
        try {
            PARSERS.get((input[0] & 0xff) % PARSERS.size()).feed(Arrays.copyOfRange(input, 1, input.length));
        } finally {
            System.setErr(err);
        }
    }
}
