package dev.floe.probes.debug;

import dev.floe.engine.api.FloeException;
import dev.floe.probes.symbols.Elf;
import dev.floe.probes.symbols.SourceFrame;
import dev.floe.probes.symbols.Symbolizer;
import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Turns the addresses of a stack into frames. It remembers its answers, since the ranks of a job fail alike. */
final class FrameNames {
    private final Optional<Symbolizer> symbolizer = Symbolizer.find();
    /** By the frame that has only a library and an offset, which are the same in every rank. */
    private final Map<NativeFrame, List<SourceFrame>> known = new HashMap<>();

    /**
     * Gives the frames at each address, the innermost inlined one first.
     *
     * @param startedAt when the process started: a file that was built after that has other lines
     */
    Map<Long, List<NativeFrame>> resolve(Collection<Long> addresses, MemoryMap map, long startedAt) {
        Map<Long, List<NativeFrame>> frames = new HashMap<>();
        Map<String, List<Long>> byLibrary = addresses.stream().distinct().collect(Collectors.groupingBy(map::fileAt));
        byLibrary.forEach((library, inIt) -> {
            boolean isSame = !library.isEmpty() && new File(library).lastModified() <= startedAt;
            if (isSame) learn(library, inIt, map);
            for (long address : inIt) {
                List<SourceFrame> calls = isSame ? known.getOrDefault(place(address, map), List.of()) : List.of();
                frames.put(address, framesAt(address, calls, map));
            }
        });
        return frames;
    }

    private static List<NativeFrame> framesAt(long address, List<SourceFrame> calls, MemoryMap map) {
        if (calls.isEmpty()) return List.of(place(address, map));
        return calls.stream()
                .map(call -> map.frameAt(address, call.function(), Objects.toString(call.file(), ""), call.line()))
                .toList();
    }

    private static NativeFrame place(long address, MemoryMap map) {
        return map.frameAt(address, NativeFrame.UNKNOWN, "", 0);
    }

    private void learn(String library, List<Long> addresses, MemoryMap map) {
        List<Long> unknown = addresses.stream()
                .filter(address -> !known.containsKey(place(address, map)))
                .toList();
        if (unknown.isEmpty() || symbolizer.isEmpty()) return;
        unknown.forEach(address -> known.put(place(address, map), List.of()));
        try {
            Elf kind = Elf.of(Path.of(library));
            if (kind == Elf.NONE) return;
            Map<Long, NativeFrame> questions = new HashMap<>();
            for (long address : unknown) {
                NativeFrame place = place(address, map);
                questions.put(kind == Elf.FIXED ? address : place.offset(), place);
            }
            Map<Long, List<SourceFrame>> answers = symbolizer.get().resolve(Path.of(library), questions.keySet());
            questions.forEach((question, place) -> known.put(place, answers.getOrDefault(question, List.of())));
        } catch (IOException | InvalidPathException | FloeException _) {
            // The frames keep their file and offset.
        }
    }
}
