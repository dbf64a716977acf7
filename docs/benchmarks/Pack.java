import dev.floe.engine.api.Payload;
import dev.floe.engine.datatype.Datatype;
import dev.floe.engine.datatype.Datatype.Field;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Times pack and unpack on the shapes of pack.c. Prints: shape, operation, bytes, median nanoseconds. With the argument
 * "mixed" it warms up on heap segments too, as a program that uses both kinds would.
 */
public class Pack {
    static final int SAMPLES = 9;
    static final int EDGE = 64;
    static final int MEMORY = EDGE * EDGE * EDGE * 8;

    public static void main(String[] arguments) {
        try (Arena arena = Arena.ofShared()) {
            Map<String, Payload> shapes = shapes(arena.allocate(MEMORY, 4096).fill((byte) 1));
            MemorySegment flat = arena.allocate(MEMORY, 4096).fill((byte) 2);
            // Every shape runs before any is timed, so that none has the compiled code to itself. The rows of a
            // face are few, and take over 20 rounds to get a loop of their own.
            for (int round = 0; round < 50; round++) {
                warmUp(shapes, flat);
                if (Arrays.asList(arguments).contains("mixed")) {
                    warmUp(shapes(MemorySegment.ofArray(new double[MEMORY / 8])), flat);
                    warmUp(shapes, MemorySegment.ofArray(new byte[MEMORY]));
                }
            }
            shapes.forEach((shape, payload) -> {
                measure(shape, payload, flat, true);
                measure(shape, payload, flat, false);
            });
        }
    }

    static Map<String, Payload> shapes(MemorySegment memory) {
        Datatype particle = Datatype.struct(
                new Field("id", 0, Datatype.INT),
                new Field("position", 8, 3, Datatype.DOUBLE),
                new Field("kind", 40, Datatype.BYTE));
        Map<String, Payload> shapes = new LinkedHashMap<>();
        shapes.put("vector-8", Datatype.vector(8192, 1, 2, Datatype.DOUBLE).over(memory, 1));
        shapes.put("vector-32", Datatype.vector(2048, 4, 8, Datatype.DOUBLE).over(memory, 1));
        // Strides that are no power of two, for which the JIT makes other code.
        shapes.put("vector-40", Datatype.vector(1638, 5, 7, Datatype.DOUBLE).over(memory, 1));
        shapes.put("vector-128", Datatype.vector(512, 16, 32, Datatype.DOUBLE).over(memory, 1));
        shapes.put("struct", particle.over(memory, 2048));
        shapes.put("face-rows", face(1).over(memory, 1));
        shapes.put("face-points", face(2).over(memory, 1));
        return shapes;
    }

    static Datatype face(int dimension) {
        long[] subsizes = {EDGE - 2, EDGE - 2, EDGE - 2};
        subsizes[dimension] = 1;
        return Datatype.subarray(new long[] {EDGE, EDGE, EDGE}, subsizes, new long[] {1, 1, 1}, Datatype.DOUBLE);
    }

    static void warmUp(Map<String, Payload> shapes, MemorySegment flat) {
        for (Payload payload : shapes.values()) {
            sample(payload, flat, true, 0.01);
            sample(payload, flat, false, 0.01);
        }
    }

    static void measure(String shape, Payload payload, MemorySegment flat, boolean packing) {
        double[] nanos = new double[SAMPLES];
        sample(payload, flat, packing, 0.01);
        for (int i = 0; i < SAMPLES; i++) nanos[i] = sample(payload, flat, packing, 0.005);
        Arrays.sort(nanos);
        System.out.printf("%s %s %d %.0f%n", shape, packing ? "pack" : "unpack", payload.size(), nanos[SAMPLES / 2]);
    }

    static double sample(Payload payload, MemorySegment flat, boolean packing, double seconds) {
        long calls = 0;
        long start = System.nanoTime();
        long elapsed;
        do {
            for (int i = 0; i < 16; i++, calls++) {
                if (packing) payload.pack(0, flat, 0, payload.size());
                else payload.unpack(0, flat, 0, payload.size());
            }
        } while ((elapsed = System.nanoTime() - start) < seconds * 1e9);
        return (double) elapsed / calls;
    }
}
