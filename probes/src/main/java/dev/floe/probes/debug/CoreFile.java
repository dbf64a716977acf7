package dev.floe.probes.debug;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.probes.os.LauncherVariables;
import dev.floe.probes.os.Proc;
import dev.floe.probes.symbols.Elf;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Function;

/** What a core dump of a 64-bit Linux process says of itself. Whatever is cut off or damaged is not known. */
public final class CoreFile {
    private static final int HEADER_BYTES = 64;
    private static final int SEGMENT_BYTES = 56;
    private static final int MAX_READ_BYTES = 1 << 26;
    private static final int X86_64 = 62;
    private static final int PT_LOAD = 1;
    private static final int PT_NOTE = 4;
    private static final int NT_PRSTATUS = 1;
    private static final int NT_PRPSINFO = 3;
    private static final int NT_AUXV = 6;
    private static final int NT_SIGINFO = 0x53494749;
    private static final int NT_FILE = 0x46494c45;
    private static final long AT_ENTRY = 9;
    private static final long AT_RANDOM = 25;
    private static final long AT_EXECFN = 31;

    /** Memory that was saved. */
    record Segment(long address, long offset, long bytes, boolean writable) {}

    private final Path path;
    private final TreeMap<Long, Segment> segments = new TreeMap<>();
    /** The first of each type, which is that of the thread that failed. */
    private final Map<Integer, ByteBuffer> notes = new HashMap<>();

    private final Map<Long, Long> auxiliary = new HashMap<>();
    private final MemoryMap map = new MemoryMap(List.of());
    private int machine;

    public CoreFile(Path path) throws IOException {
        this.path = path;
        try {
            readSegments();
            readFiles();
        } catch (EOFException | IndexOutOfBoundsException | BufferUnderflowException | IllegalArgumentException _) {
            // What has been read so far stands.
        }
    }

    private void readSegments() throws IOException {
        ByteBuffer header = read(0, HEADER_BYTES);
        // The class and the byte order.
        if (header.get(4) != 2 || header.get(5) != 1) return;
        machine = header.getShort(18);
        long count = Short.toUnsignedInt(header.getShort(56));
        // A count that does not fit stands in the first section's header.
        if (count == 0xffff) count = read(header.getLong(40), HEADER_BYTES).getInt(44);
        ByteBuffer table = read(header.getLong(32), count * SEGMENT_BYTES);
        for (int at = 0; at < table.limit(); at += SEGMENT_BYTES) {
            Segment segment = new Segment(
                    table.getLong(at + 16),
                    table.getLong(at + 8),
                    table.getLong(at + 32),
                    (table.getInt(at + 4) & 2) != 0);
            if (table.getInt(at) == PT_NOTE) readNotes(read(segment.offset(), segment.bytes()));
            if (table.getInt(at) == PT_LOAD && segment.bytes() > 0) segments.put(segment.address(), segment);
        }
    }

    private void readNotes(ByteBuffer all) {
        while (all.hasRemaining()) {
            int nameBytes = all.getInt();
            int bytes = all.getInt();
            int type = all.getInt();
            String owner = text(all.slice(all.position(), nameBytes));
            int start = all.position() + ((nameBytes + 3) & -4);
            ByteBuffer note = all.slice(start, bytes).order(ByteOrder.LITTLE_ENDIAN);
            if (owner.equals("CORE\0")) notes.putIfAbsent(type, note);
            all.position(Math.min(all.limit(), start + ((bytes + 3) & -4)));
        }
    }

    private void readFiles() {
        ByteBuffer pairs = note(NT_AUXV);
        while (pairs.remaining() >= 2 * Long.BYTES) auxiliary.put(pairs.getLong(), pairs.getLong());
        // A count, the page size, each mapping's start, end and offset, and then their names.
        ByteBuffer files = note(NT_FILE);
        int count = files.getInt(0);
        String[] names = text(files.position(16 + 24 * count)).split("\0", -1);
        for (int i = 0; i < count; i++) map.add(files.getLong(16 + 24 * i), files.getLong(24 + 24 * i), "r", names[i]);
    }

    private ByteBuffer note(int type) {
        return notes.getOrDefault(type, ByteBuffer.allocate(0)).duplicate().order(ByteOrder.LITTLE_ENDIAN);
    }

    private static String text(ByteBuffer bytes) {
        return StandardCharsets.UTF_8.decode(bytes.duplicate()).toString();
    }

    ByteBuffer read(long offset, long bytes) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            if (offset < 0 || bytes < 0 || bytes > MAX_READ_BYTES || bytes > file.length() - offset)
                throw new EOFException();
            byte[] content = new byte[(int) bytes];
            file.seek(offset);
            file.readFully(content);
            return ByteBuffer.wrap(content).order(ByteOrder.LITTLE_ENDIAN);
        }
    }

    public Path path() {
        return path;
    }

    MemoryMap map() {
        return map;
    }

    Collection<Segment> segments() {
        return segments.values();
    }

    /** Where an address lies in the file, or -1. */
    long offsetOf(long address) {
        Map.Entry<Long, Segment> below = segments.floorEntry(address);
        return below == null || address - below.getKey() >= below.getValue().bytes()
                ? -1
                : below.getValue().offset() + address - below.getKey();
    }

    public OptionalInt pid() {
        ByteBuffer process = note(NT_PRPSINFO);
        return process.limit() < 28 ? OptionalInt.empty() : OptionalInt.of(process.getInt(24));
    }

    /** As its launcher told the process. The kernel puts the first environment between these two addresses. */
    public OptionalInt rank() throws IOException {
        long start = auxiliary.getOrDefault(AT_RANDOM, 0L);
        try {
            ByteBuffer block = read(offsetOf(start), auxiliary.getOrDefault(AT_EXECFN, 0L) - start);
            return LauncherVariables.rank(Proc.environment(text(block)));
        } catch (EOFException _) {
            return OptionalInt.empty();
        }
    }

    /**
     * Finds the program that made the dump.
     *
     * @param places gives where else a file of the dumped host may be, in the order to try
     */
    public Path program(Function<Path, List<Path>> places) throws IOException {
        String name = map.fileAt(auxiliary.getOrDefault(AT_ENTRY, 0L)).replaceFirst(" \\(deleted\\)$", "");
        String cure = "; name the program that made it with --exe";
        if (name.isEmpty()) throw new FloeException(path + " is a core dump that does not name its program" + cure);
        try {
            List<Path> candidates = new ArrayList<>(places.apply(Path.of(name)));
            candidates.add(path.resolveSibling(Text.fileName(name)));
            for (Path candidate : candidates) {
                if (Elf.of(candidate).isProgram()) return candidate;
            }
        } catch (InvalidPathException _) {
            // This locale cannot spell it.
        }
        throw new FloeException(path + " is a core dump of " + name + ", which is not here" + cure);
    }

    /** Checks the program that the user has named instead. */
    public static Path requireProgram(Path given) throws IOException {
        if (!Elf.of(given).isProgram()) throw new FloeException("--exe " + given + " is not an ELF program");
        return given;
    }

    /** The data address that faulted. */
    public OptionalLong address() throws IOException {
        return signal().filter(SignalCause::hasDataAddress).stream()
                .mapToLong(SignalCause::address)
                .findFirst();
    }

    /** Gives {@code rank 1 (pid 123): SIGSEGV at address 0x5}. */
    public String describe() throws IOException {
        OptionalInt rank = rank();
        String pid = pid().isPresent() ? "pid " + pid().getAsInt() : "a process";
        return (rank.isPresent() ? "rank " + rank.getAsInt() + " (" + pid + ")" : pid)
                + signal().map(signal -> ": " + signal.describe(pid().orElse(0)))
                        .orElse("");
    }

    /** The handlers of MPI, UCX and Fortran print the signal and raise it again, which loses the address. */
    private Optional<SignalCause> signal() throws IOException {
        ByteBuffer info = note(NT_SIGINFO);
        if (info.limit() < 24 || info.getInt(0) == 0) return Optional.empty();
        int code = info.getInt(8);
        SignalCause last = new SignalCause(info.getInt(0), code, code > 0 ? info.getLong(16) : info.getInt(16));
        if (code > 0 || last.address() != pid().orElse(0) || machine != X86_64) return Optional.of(last);
        return Optional.of(
                new SignalFrames(this, note(NT_PRSTATUS)).find(last.signal()).orElse(last));
    }
}
