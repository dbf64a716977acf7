package dev.floe.probes.simulation;

import dev.floe.engine.Floe;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.os.CFunction;
import dev.floe.engine.os.Errno;
import dev.floe.engine.os.Libc;
import dev.floe.engine.protocol.SteppedPoll;
import dev.floe.testing.LonePeer;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.stream.Stream;

/** Runs this process out of descriptors or of shared memory for a moment, by the kernel's own limits. */
final class Shortage {
    private static final CFunction GET_LIMIT = CFunction.libc("getrlimit");
    private static final CFunction SET_LIMIT = CFunction.libc("setrlimit");
    private static final CFunction DUPLICATE = CFunction.libc("dup");
    private static final int FILE_SIZE = 1;
    private static final int OPEN_FILES = 7;
    private static final int FILE_TOO_LARGE = 27;
    private static final int STANDARD_ERROR = 2;
    private static final MemorySegment USUAL = Arena.ofAuto().allocate(2 * Long.BYTES, Long.BYTES);
    private static final MemorySegment LOWERED = Arena.ofAuto().allocate(2 * Long.BYTES, Long.BYTES);

    static {
        // From a folder, the JVM needs a descriptor for each class that it loads.
        loadClasses(Floe.class, "dev/floe/engine", "");
        loadClasses(SteppedPoll.class, "dev/floe/engine", "Stepped");
        loadClasses(LonePeer.class, "dev/floe/testing", "LonePeer");
        loadClasses(Shortage.class, "dev/floe/probes/simulation", "");
    }

    private final boolean ofDescriptors;

    // Above every open descriptor, so that closing any of them makes room.
    private final int limit = 8
            + Arrays.stream(new File("/proc/self/fd").list())
                    .mapToInt(Integer::parseInt)
                    .max()
                    .orElseThrow();

    Shortage(boolean ofDescriptors) {
        this.ofDescriptors = ofDescriptors;
    }

    private static void loadClasses(Class<?> neighbour, String folder, String prefix) {
        try {
            Path root = Path.of(neighbour
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            if (!Files.isDirectory(root)) return;
            try (Stream<Path> files = Files.walk(root.resolve(folder))) {
                for (Path file : files.toList()) {
                    String name = root.relativize(file).toString().replace('/', '.');
                    if (name.endsWith(".class") && file.getFileName().toString().startsWith(prefix))
                        Class.forName(name.replaceFirst("\\.class$", ""), false, neighbour.getClassLoader());
                }
            }
        } catch (IOException | URISyntaxException | ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }

    boolean isNamedBy(RequestException failure) {
        return failure.getMessage().contains(ofDescriptors ? "ulimit -n" : Errno.describe(FILE_TOO_LARGE));
    }

    /** Runs an action with no descriptor left or one, or else with no room for a new file of shared memory. */
    void impose(Dice dice, Runnable action) {
        int resource = ofDescriptors ? OPEN_FILES : FILE_SIZE;
        GET_LIMIT.callInt(resource, USUAL.address());
        LOWERED.copyFrom(USUAL).set(ValueLayout.JAVA_LONG, 0, ofDescriptors ? limit : 0);
        Model.require(SET_LIMIT.callInt(resource, LOWERED.address()) == 0, "cannot lower the limit of " + this);
        ArrayDeque<Integer> taken = new ArrayDeque<>();
        try {
            if (ofDescriptors) takeAllBut(dice.oneOf(0, 0, 1), taken);
            action.run();
        } finally {
            SET_LIMIT.callInt(resource, USUAL.address());
            taken.forEach(Libc::close);
        }
    }

    private static void takeAllBut(int left, ArrayDeque<Integer> taken) {
        for (int next = DUPLICATE.callInt(STANDARD_ERROR); next >= 0; next = DUPLICATE.callInt(STANDARD_ERROR))
            taken.push(next);
        for (int i = 0; i < left && !taken.isEmpty(); i++) Libc.close(taken.pop());
    }

    @Override
    public String toString() {
        return ofDescriptors ? "descriptors" : "shared memory";
    }
}
