import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Memory;
import dev.floe.engine.api.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Hands a block from elsewhere to the engine and watches it come and go; then lends it one by its bare address. */
public class AdoptedMemory {
    public static void main(String[] arguments) {
        try (Job job = Floe.join()) {
            Memory memory = job.memory();
            List<String> story = new ArrayList<>();
            memory.listen(event -> {
                if (event.name().equals("frames")) story.add(event.kind() + " " + event.bytes());
            });

            Arena decoder = Arena.ofShared();
            MemorySegment frame = memory.adopt("frames", decoder.allocate(4096), _ -> decoder.close());
            Region region = memory.register(frame);
            memory.free(frame);

            if (!region.isRevoked() || decoder.scope().isAlive() || story.size() != 2) throw new AssertionError(story);
            if (job.rank() == 0) System.out.println(story);

            try (Arena driver = Arena.ofShared()) {
                long address = driver.allocate(4096).address();
                lend(memory, MemorySegment.ofAddress(address).reinterpret(4096));
            }
        }
    }

    private static void lend(Memory memory, MemorySegment mapping) {
        memory.reportMap("camera", mapping); // a promise to call reportUnmap
        Region region = memory.register(mapping);
        memory.reportUnmap(mapping); // before munmap or free; it revokes the region
        if (!region.isRevoked()) throw new AssertionError("the region outlived its memory");
    }
}
