package dev.floe.probes.debug;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads CPython's frames from the memory of a stopped process. It needs no debug information, and runs no code there. */
record PythonStacks(ProcessMemory memory, PythonLayout layout) {
    /** The file that holds the interpreter, with its minor version. */
    static final Pattern INTERPRETER = Pattern.compile(".*/(?:lib)?python3\\.(\\d{1,2})[a-z]*(?:\\.so[.\\d]*)?");

    private static final int MAX_THREADS = 4096;
    private static final int MAX_FRAMES = 2000;
    private static final int OWNED_BY_INTERPRETER = 3;
    private static final int LENGTH = 16;
    private static final int CONTENT = 32;
    private static final int STRING_STATE = 32;

    /**
     * Gives each thread's frames, innermost first, by its {@code pthread_t} or by the kernel's id. It is empty for a
     * Python that is not known.
     *
     * @param runtime the address of {@code _PyRuntime}
     */
    static Map<Long, List<NativeFrame>> read(Debuggee process, MemoryMap map, long runtime) {
        Optional<Matcher> interpreter = map.files().stream()
                .map(INTERPRETER::matcher)
                .filter(Matcher::matches)
                .findFirst();
        if (interpreter.isEmpty()) return Map.of();
        try (ProcessMemory memory = process.memory()) {
            int minor = Integer.parseInt(interpreter.get().group(1));
            return new PythonStacks(memory, PythonLayout.of(minor, memory, runtime)).threads(runtime);
        } catch (IOException unexpectedLayout) {
            return Map.of();
        }
    }

    private Map<Long, List<NativeFrame>> threads(long runtime) throws IOException {
        Map<Long, List<NativeFrame>> threads = new HashMap<>();
        long interpreter = memory.word(runtime + layout.interpreters());
        long thread = memory.word(interpreter + layout.threads());
        for (int count = 0; thread != 0 && count < MAX_THREADS; count++) {
            List<NativeFrame> frames = frames(thread);
            if (!frames.isEmpty())
                threads.put(memory.word(thread + layout.thread().id()), frames);
            thread = memory.word(thread + layout.thread().next());
        }
        return threads;
    }

    private List<NativeFrame> frames(long thread) {
        List<NativeFrame> frames = new ArrayList<>();
        try {
            long frame = memory.word(thread + layout.thread().frame());
            if (layout.thread().inCFrame() >= 0)
                frame = memory.word(frame + layout.thread().inCFrame());
            for (int count = 0; frame != 0 && count < MAX_FRAMES; count++) {
                int owner = layout.frame().owner();
                if (owner < 0 || memory.bytes(frame + owner, 1).get() < OWNED_BY_INTERPRETER) frames.add(frame(frame));
                frame = memory.word(frame + layout.frame().previous());
            }
            return frames;
        } catch (IOException caughtBetweenTwoFrames) {
            return List.of();
        }
    }

    private NativeFrame frame(long frame) throws IOException {
        // The low bits of the reference are flags.
        long code = memory.word(frame + layout.frame().code()) & -Long.BYTES;
        long instruction = frame + layout.frame().instruction();
        long offset = layout.minor() >= 11
                ? memory.word(instruction) - code - layout.code().instructions()
                : memory.integer(instruction) * (layout.minor() == 10 ? 2L : 1L);
        long table = memory.word(code + layout.code().lineTable());
        int line = memory.integer(code + layout.code().firstLine())
                + PythonLines.at(layout.minor(), memory.bytes(table + CONTENT, memory.word(table + LENGTH)), offset);
        return new NativeFrame(
                string(memory.word(code + layout.code().name())),
                string(memory.word(code + layout.code().file())),
                line,
                "",
                0);
    }

    private String string(long address) throws IOException {
        int state = memory.integer(address + STRING_STATE);
        int width = (state >> 2) & 7;
        boolean ascii = (state & 64) != 0;
        Charset charset = switch (width) {
            case 1 -> StandardCharsets.ISO_8859_1;
            case 2 -> StandardCharsets.UTF_16LE;
            case 4 -> StandardCharsets.UTF_32LE;
            default -> throw new IOException("not a string");
        };
        ByteBuffer characters = memory.bytes(address + layout.characters(ascii), memory.word(address + LENGTH) * width);
        return charset.decode(characters).toString();
    }
}
