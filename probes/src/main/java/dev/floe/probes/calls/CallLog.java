package dev.floe.probes.calls;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.probes.calls.CallLogFormat.Cut;
import dev.floe.probes.calls.CallLogFormat.Header;
import dev.floe.probes.symbols.CallSites;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One rank's log, as far as it was written when it was opened. The file is mapped, and no descriptor is kept. */
public final class CallLog {
    private static final int MAX_RANKS = 1 << 24;
    private static final int MAX_TEXT_RECORD_WORDS = 4096;
    private static final int SITE_LOCATION = 7;

    /** A site's record, whose location is still empty if no tool has filled it in. */
    record StoredSite(
            long position,
            long id,
            long traits,
            CallSites.Address address,
            String location,
            String name,
            String parameters) {
        boolean lacksLine() {
            return location.isEmpty() && !address.binary().path().isEmpty();
        }
    }

    private final Path file;
    private final MemorySegment words;
    private final long[] header;
    private final List<String> texts;
    private final List<StoredSite> storedSites = new ArrayList<>();
    private final Map<Long, CallSite> sites = new HashMap<>();
    private volatile boolean damaged;

    private CallLog(Path file, MemorySegment words) {
        this.file = file;
        this.words = words;
        if (words.byteSize() < Header.values().length * 8L || word(0) != CallLogFormat.MAGIC)
            throw new FloeException(file + " is not a log of MPI calls. Give what 'floe watch --record' has written");
        header = read(0, Header.values().length);
        if (get(Header.VERSION) != CallLogFormat.VERSION) {
            throw new FloeException(
                    file + " is a log of version " + get(Header.VERSION) + ", and this Floe reads version "
                            + CallLogFormat.VERSION + ". Open it with the Floe that wrote it");
        }
        long first = get(Header.FIRST_RECORD);
        boolean fits = first >= header.length && first <= Math.min(MAX_TEXT_RECORD_WORDS, end());
        texts = fits ? texts(read(0, (int) first), header.length) : List.of();
        if (texts.size() < 4
                || get(Header.RANK) < 0
                || get(Header.RANK) >= get(Header.SIZE)
                || get(Header.SIZE) > MAX_RANKS)
            throw new FloeException(file + " is damaged at its start. Record the job again");
        damaged = end() < get(Header.USED) || get(Header.CUT) < 0 || get(Header.CUT) >= Cut.values().length;
        findSites();
    }

    /** Throws a {@link FloeException} for a file that is not a log that this version can read. */
    public static CallLog open(Path file) {
        if (!Files.isRegularFile(file)) throw new FloeException(file + " is not a file. Give a log of MPI calls");
        try (FileChannel channel = FileChannel.open(file)) {
            return new CallLog(file, channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), Arena.ofAuto()));
        } catch (IOException e) {
            throw new FloeException(file + " cannot be read (" + Text.reason(e) + "). Check its permissions", e);
        }
    }

    private void findSites() {
        long position = get(Header.LAST_SITE);
        for (long before = end();
                position != 0 && position < before && addSite(position);
                position = word(position + 1)) before = position;
        if (position == 0) return;
        // The chain starts at the end, which a file that was cut short has lost.
        storedSites.clear();
        for (position = get(Header.FIRST_RECORD); lengthAt(position) > 0; position += lengthAt(position))
            addSite(position);
    }

    private boolean addSite(long position) {
        int length = lengthAt(position);
        int fixed = SITE_LOCATION + CallLogFormat.LOCATION_BYTES / 8;
        if (length <= fixed
                || length > MAX_TEXT_RECORD_WORDS
                || (byte) word(position) != CallLogFormat.Kind.SITE.ordinal()) return false;
        long[] record = read(position, length);
        List<String> names = texts(record, fixed);
        if (names.size() < 3) return false;
        CallSites.Binary binary = new CallSites.Binary(names.get(2), record[5], record[6]);
        storedSites.add(new StoredSite(
                position,
                record[2],
                record[3],
                new CallSites.Address(binary, record[4]),
                texts(record, SITE_LOCATION).getFirst(),
                names.get(0),
                names.get(1)));
        return true;
    }

    /** Each text ends with a zero byte, and the next starts at a whole word. */
    static List<String> texts(long[] record, int from) {
        ByteBuffer bytes = ByteBuffer.allocate((record.length - from) * 8).order(ByteOrder.nativeOrder());
        bytes.asLongBuffer().put(record, from, record.length - from);
        List<String> texts = new ArrayList<>();
        for (int start = 0, end = 0; start < bytes.limit(); start = end = (end / 8 + 1) * 8) {
            while (end < bytes.limit() && bytes.get(end) != 0) end++;
            texts.add(new String(bytes.array(), start, end - start, StandardCharsets.UTF_8));
        }
        return texts;
    }

    List<StoredSite> storedSites() {
        return storedSites;
    }

    /** Makes the sites, with these lines for those that the file has none for. */
    void locate(Map<CallSites.Address, String> lines) {
        for (StoredSite site : storedSites) {
            String location = site.lacksLine() ? lines.getOrDefault(site.address, "") : site.location;
            List<String> parameters = site.parameters.isEmpty() ? List.of() : List.of(site.parameters.split(" ", -1));
            sites.put(site.id, new CallSite(site.name, location, site.traits, parameters));
        }
    }

    /** Writes the lines into the file, which then needs the binaries no more. */
    void storeLines() throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            for (StoredSite site : storedSites) {
                if (!site.lacksLine()) continue;
                byte[] line = Objects.requireNonNull(site(site.id)).location().getBytes(StandardCharsets.UTF_8);
                int length = Math.min(line.length, CallLogFormat.LOCATION_BYTES - 1);
                channel.write(ByteBuffer.wrap(line, line.length - length, length), (site.position + SITE_LOCATION) * 8);
            }
        }
    }

    @Nullable
    CallSite site(long id) {
        return sites.get(id);
    }

    long get(Header word) {
        return header[word.ordinal()];
    }

    /** In words. */
    long end() {
        return Math.min(get(Header.USED), words.byteSize() / 8);
    }

    private long word(long position) {
        return words.getAtIndex(ValueLayout.JAVA_LONG, position);
    }

    /** Gives 0 where no whole record starts. */
    int lengthAt(long position) {
        if (position < header.length || position >= end()) return 0;
        int length = (int) (word(position) >> 32);
        return length > 0 && length <= end() - position ? length : 0;
    }

    long[] read(long position, int length) {
        long[] record = new long[length];
        MemorySegment.copy(words, ValueLayout.JAVA_LONG, position * 8, record, 0, length);
        return record;
    }

    void noteDamage() {
        damaged = true;
    }

    public Path file() {
        return file;
    }

    public String jobId() {
        return texts.get(0);
    }

    public String jobName() {
        return texts.get(1);
    }

    public String host() {
        return texts.get(2);
    }

    /** Logs with the same boot id have the same clock. */
    public String bootId() {
        return texts.get(3);
    }

    public int rank() {
        return (int) get(Header.RANK);
    }

    public int size() {
        return (int) get(Header.SIZE);
    }

    /** When {@code MPI_Init} ended. Like all times of a log, it is in nanoseconds of the host's monotonic clock. */
    public long startedAt() {
        return get(Header.STARTED_AT);
    }

    /** What turns a time into nanoseconds since the epoch. */
    public long clockOffset() {
        return get(Header.CLOCK_OFFSET);
    }

    public long limitBytes() {
        return get(Header.LIMIT);
    }

    /** How many threads have called MPI. */
    public long threads() {
        return get(Header.THREADS);
    }

    /** Whether a second thread has called MPI, or may. Then the rank can act while one of its calls waits. */
    public boolean hasSeveralThreads() {
        return get(Header.THREADS) > 1 || get(Header.MAY_BE_CONCURRENT) != 0;
    }

    /** It grows with every call but a failed poll. */
    public long bytes() {
        return end() * 8;
    }

    /** Whether the rank has returned from {@code main} or called {@code exit}. */
    public boolean hasExited() {
        return has(CallLogFormat.Ending.EXITED);
    }

    boolean has(CallLogFormat.Ending ending) {
        return (get(Header.ENDING) >> ending.ordinal() & 1) != 0;
    }

    public long tagBound() {
        return get(Header.TAG_BOUND);
    }

    /** Damage among the calls is known only once a {@link Replay} has been made. */
    public Cut cut() {
        return damaged ? Cut.DAMAGED : Cut.values()[(int) get(Header.CUT)];
    }
}
