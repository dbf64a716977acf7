package dev.floe.cli.fuzz;

import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Source;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Jazzer's entry points. An input's first byte chooses among the parsers that were asked for. */
public final class FuzzTarget {
    private static List<Parsers.Kind> kinds;
    private static Parsers parsers;

    private FuzzTarget() {}

    /** Takes a folder, whose {@code corpus} it seeds, and the parsers' names. */
    public static void fuzzerInitialize(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        kinds = Stream.of(arguments).skip(1).map(Parsers.Kind::valueOf).toList();
        parsers = new Parsers(folder.resolve("input"));
        int number = 0;
        for (Parsers.Kind kind : kinds) {
            for (byte[] seed : parsers.seeds(kind)) {
                byte[] input = ByteBuffer.allocate(1 + seed.length)
                        .put((byte) kinds.indexOf(kind))
                        .put(seed)
                        .array();
                Files.write(folder.resolve("corpus/seed-" + number++), input);
            }
        }
        Registry.global().set("memory_leaks", "strict", Source.API);
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        if (input.length == 0) return;
        PrintStream err = System.err;
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        try {
            parsers.feed(kinds.get((input[0] & 0xff) % kinds.size()), Arrays.copyOfRange(input, 1, input.length));
        } finally {
            System.setErr(err);
        }
    }
}
