package dev.floe.probes.crash;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.probes.crash.Findings.Group;
import dev.floe.probes.crash.cause.Cause;
import dev.floe.probes.crash.cause.Judgement;
import dev.floe.probes.crash.cause.Outcome;
import dev.floe.probes.crash.cause.Sightings;
import dev.floe.probes.crash.cause.Signatures;
import dev.floe.probes.crash.format.Crash;
import dev.floe.probes.crash.format.LiveProcess;
import dev.floe.probes.crash.format.LogParser;
import dev.floe.probes.crash.stack.FoldedFrames;
import dev.floe.probes.crash.stack.Reporter;
import dev.floe.probes.crash.stack.Stack;
import dev.floe.probes.crash.text.Decoding;
import dev.floe.probes.crash.text.Keywords;
import dev.floe.probes.crash.text.LogFilter;
import dev.floe.probes.debug.CoreFile;
import dev.floe.probes.symbols.Elf;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads a job's logs and core dumps, names the cause of its failure, and groups its crashes. */
public final class Triage {
    private static final int MAX_REPORTS = 20_000;
    private static final int MAX_FRAMES = 400_000;

    private static final List<String> REPORT_CUES = LogParser.cues();
    private static final Keywords CUES = new Keywords(
            Stream.concat(REPORT_CUES.stream(), Signatures.keywords().stream()).toList());

    private final Binaries binaries;
    private final List<Crash> found = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Sightings sightings = new Sightings();
    private final List<LiveProcess> waiters = new ArrayList<>();
    private long frames;
    private long omitted;

    public Triage(Binaries binaries) {
        this.binaries = binaries;
    }

    /** Reads a log or a core dump, and throws {@link FloeException} if it cannot. */
    public void read(Path file) {
        try {
            if (Elf.of(file) == Elf.CORE) {
                read(new CoreFile(file));
                return;
            }
            try (InputStream in = Files.newInputStream(file)) {
                read(file.toString(), in);
            }
        } catch (IOException e) {
            throw new FloeException("cannot read " + file + ": " + Text.reason(e), e);
        }
    }

    private void read(CoreFile core) throws IOException {
        List<String> log = CoreDump.describe(core, binaries);
        log.stream()
                .filter(line -> line.matches(".*(may not match|is newer than|truncated|past end of file).*"))
                .forEach(line -> notes.add(core.path() + ": gdb says: " + line));
        List<Crash> crashes = new ArrayList<>();
        parse(
                new ByteArrayInputStream(String.join("\n", log).getBytes(StandardCharsets.UTF_8)),
                core.path().toString(),
                crashes::add);
        for (Crash crash : crashes) add(CoreDump.complete(crash, core));
    }

    public void read(String name, InputStream log) {
        try {
            parse(log, name, this::add);
        } catch (EOFException e) {
            throw new FloeException("cannot read all of " + name + ": the gzip data ends early", e);
        } catch (IOException e) {
            throw new FloeException("cannot read " + name + ": " + e.getMessage(), e);
        }
    }

    /** What came before an error in reading still counts. */
    private void parse(InputStream log, String name, Consumer<Crash> crashes) throws IOException {
        LogParser parser = new LogParser(crashes);
        sightings.begin(name);
        try {
            new LogFilter(name, CUES, REPORT_CUES.size(), excerpt -> {
                        parser.scan(excerpt);
                        sightings.scan(excerpt);
                    })
                    .read(Decoding.open(log));
        } finally {
            parser.finish().stream().limit(MAX_REPORTS - waiters.size()).forEach(waiters::add);
        }
    }

    private void add(Crash crash) {
        if (crash.format() == Reporter.HS_ERR && joinsHeader(crash)) return;
        if (found.size() >= MAX_REPORTS || frames >= MAX_FRAMES) {
            omitted++;
            return;
        }
        frames += stacks(crash).mapToInt(stack -> stack.frames().size()).sum();
        found.add(crash);
    }

    /** A JVM prints the header of its {@code hs_err} file to the console too, and people hand in both. */
    private boolean joinsHeader(Crash later) {
        Stack stack = later.stack();
        if (stack == null || later.pid() == null) return false;
        for (int i = Math.max(0, found.size() - 1000); i < found.size(); i++) {
            Crash earlier = found.get(i);
            Stack other = earlier.stack();
            if (other == null
                    || earlier.format() != Reporter.HS_ERR
                    || !later.pid().equals(earlier.pid())) continue;
            boolean oneIsHeader =
                    (stack.frames().size() == 1) != (other.frames().size() == 1);
            if (oneIsHeader && stack.frames().getFirst().equals(other.frames().getFirst())) {
                if (other.frames().size() == 1) found.set(i, later);
                return true;
            }
        }
        return false;
    }

    private static Stream<Stack> stacks(Crash crash) {
        return Stream.of(crash.stack(), crash.freedBy()).filter(Objects::nonNull);
    }

    /** With {@code resolve}, offsets are looked up in the binaries first. */
    public Findings findings(boolean resolve) throws IOException {
        FrameResolver resolver = new FrameResolver(
                found.stream().flatMap(Triage::stacks).toList(), resolve ? binaries : null, notes::add);
        List<Crash> crashes = new ArrayList<>();
        Map<List<String>, Group> groups = new LinkedHashMap<>();
        for (Crash printed : found) {
            Stack stack = printed.stack() == null ? null : resolver.improve(printed.stack());
            Crash crash = printed.with(stack, printed.freedBy() == null ? null : resolver.improve(printed.freedBy()));
            crashes.add(crash);
            if (stack != null)
                groups.computeIfAbsent(
                                identity(stack),
                                _ -> new Group(new ArrayList<>(), FoldedFrames.fold(stack.belowHandlers())))
                        .crashes()
                        .add(crash);
        }
        List<Group> largestFirst = groups.values().stream()
                .sorted(Comparator.comparingInt(group -> -group.crashes().size()))
                .toList();
        Outcome outcome = new Judgement(sightings, crashes, waiters).outcome();
        if (!outcome.cause().isOneOf(Cause.KILLED, Cause.TERMINATED, Cause.OUT_OF_MEMORY))
            crashes.removeIf(Crash::wasCleanedUp);
        return new Findings(outcome, crashes, largestFirst, omitted, List.copyOf(notes));
    }

    private static List<String> identity(Stack stack) {
        return FoldedFrames.fold(stack.distinctive()).stream()
                .map(FoldedFrames::identity)
                .toList();
    }
}
