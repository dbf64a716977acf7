package dev.floe.cli.fuzz;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.bootstrap.PmiFuzzing;
import dev.floe.engine.memory.RegionKey;
import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.UnavailableException;
import dev.floe.engine.state.StateReader;
import dev.floe.engine.transport.RingLayout;
import dev.floe.engine.transport.RingReader;
import dev.floe.engine.transport.WorkerAddress;
import dev.floe.engine.transport.tcp.TcpFuzzing;
import dev.floe.engine.variable.ParameterFile;
import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Settings;
import dev.floe.probes.diagnosis.Diagnosis;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.QueueEntry;
import dev.floe.probes.model.Reading;
import dev.floe.recordings.crash.Binaries;
import dev.floe.recordings.crash.Triage;
import dev.floe.recordings.snapshot.SnapshotFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** Feeds each parser. One may refuse its input in the way that it documents; anything else that it throws is a fault. */
final class Parsers {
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

    private static final RingLayout RING = RingLayout.of(0);
    private static final String PMI_REPLIES = """
            cmd=response_to_init rc=0
            cmd=maxes vallen_max=1024
            cmd=my_kvsname kvsname=a
            cmd=put_result rc=0
            cmd=barrier_out
            cmd=get_result rc=0 value=m00ff
            cmd=get_result rc=0 value=z01
            cmd=finalize_ack
            """;
    private static final String PARAMETERS = """
            # a comment
            transport = ^tcp
            protocol_eager_limit = "1.5k" # another
            worker_spin_time = 50us
            state_queue_rows = 0x10
            fault_action = backtrace,freeze
            """;

    private final Path scratch;
    private final Samples samples;
    private final MemorySegment ring = Arena.global().allocate(RING.totalBytes(), 64);

    Parsers(Path scratch) throws IOException {
        this.scratch = scratch;
        samples = new Samples(scratch);
    }

    List<byte[]> seeds(Kind kind) throws IOException {
        return switch (kind) {
            case FRAMES ->
                IntStream.of(1, 2, 3, 0x84, 8, 9, 10, 11, 16, 17, 24, 25, 26, 32, 0xa1, 34, 35, 36)
                        .mapToObj(frame -> new byte[] {(byte) frame, 0, -7, 5, 0, 0, 1, 0, 8, 1, 1})
                        .toList();
            case TCP -> List.of(new byte[] {8, 0, 0, 0, 1, 0, 0, 0, 7, 0, 0, 0, 0, 0, 0, 0, 42});
            case RING -> List.of(new byte[] {8, 0, 0, 0, 100, 0, 0, 1});
            case ADDRESS -> List.of(samples.address);
            case KEY -> List.of(samples.key);
            case STATE -> List.of(new byte[10]);
            case SNAPSHOT -> List.of(samples.snapshot);
            case PARAMETERS -> List.of(PARAMETERS.getBytes(StandardCharsets.UTF_8));
            case PMI -> List.of(PMI_REPLIES.getBytes(StandardCharsets.UTF_8));
            case LOG -> exampleLogs();
        };
    }

    private static List<byte[]> exampleLogs() throws IOException {
        List<byte[]> logs = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/dev/floe/cli/triage"))) {
            for (Path file : files.sorted().toList()) {
                if (file.toString().endsWith(".log")) logs.add(Files.readAllBytes(file));
            }
        }
        return logs;
    }

    void feed(Kind kind, byte[] input) throws IOException {
        switch (kind) {
            case FRAMES -> feedFrames(input);
            case TCP -> TcpFuzzing.feedStream(input, new WatchfulPeer(Link.PAYLOAD_LIMIT + 4096));
            case RING -> feedRing(input);
            case ADDRESS -> feedAddress(input);
            case KEY -> unlessRefused(() -> RegionKey.unpack(withChecksum(input), 0), _ -> {});
            case STATE -> feedState(ByteBuffer.wrap(input));
            case SNAPSHOT -> {
                Files.write(scratch, input);
                unlessRefused(() -> SnapshotFile.read(scratch), Parsers::diagnose);
            }
            case PARAMETERS -> feedParameters(input);
            case PMI -> feedPmi(input);
            case LOG -> feedLog(input);
        }
    }

    private static <T> void unlessRefused(Supplier<T> parser, Consumer<T> use) {
        T parsed;
        try {
            parsed = parser.get();
        } catch (FloeException refused) {
            return;
        }
        use.accept(parsed);
    }

    private static void feedFrames(byte[] input) {
        try (BusyWorker worker = new BusyWorker()) {
            worker.feed(ByteBuffer.wrap(input));
        }
    }

    /** The input is the slots' commit words, lap after lap. */
    private void feedRing(byte[] input) {
        RingReader reader = new RingReader(ring.fill((byte) 0).address(), RING, new WatchfulPeer(ring), () -> {});
        ByteBuffer words = ByteBuffer.wrap(input).order(ByteOrder.LITTLE_ENDIAN);
        for (int slot = 0; words.remaining() >= Long.BYTES; slot = (slot + 1) % RING.slots()) {
            ring.set(ValueLayout.JAVA_LONG, 256 + 64L * slot, words.getLong());
            reader.poll();
        }
    }

    private static void feedAddress(byte[] input) {
        unlessRefused(() -> WorkerAddress.decode(input), address -> {
            try {
                for (byte[] part : address.transports().values()) TcpFuzzing.feedAddress(part);
            } catch (UnavailableException _) {
                // Refused.
            }
        });
    }

    // Left to itself, the fuzzer would seldom get past the checksum.
    private static byte[] withChecksum(byte[] input) {
        int size = input.length < 3 ? 0 : input[2] & 0xff;
        if (size < 8 || size > input.length) return input;
        CRC32 sum = new CRC32();
        sum.update(input, 0, size - Integer.BYTES);
        return ByteBuffer.wrap(input.clone())
                .putInt(size - Integer.BYTES, (int) sum.getValue())
                .array();
    }

    /** The input is a list of words to change in a real state file. */
    private void feedState(ByteBuffer changes) {
        Map<Long, Long> originals = new HashMap<>();
        while (changes.remaining() >= Character.BYTES + Long.BYTES) {
            long offset = samples.usedWords[changes.getChar() % samples.usedWords.length];
            long word = samples.state.get(ValueLayout.JAVA_LONG, offset);
            originals.putIfAbsent(offset, word);
            samples.state.set(ValueLayout.JAVA_LONG, offset, word ^ changes.getLong());
        }
        unlessRefused(
                () -> StateReader.read(samples.state, _ -> true),
                image ->
                        diagnose(new Capture(List.of(new Reading(image, Phase.RUNNING, 0, "a.state", "")), List.of())));
        originals.forEach((offset, word) -> samples.state.set(ValueLayout.JAVA_LONG, offset, word));
    }

    private static void diagnose(Capture capture) {
        for (JobState job : capture.jobs()) {
            Diagnosis.of(job);
            for (ProcessState process : job.processes()) {
                process.activity();
                process.variables();
                process.errorsAndFaults();
                process.queues().forEach(QueueEntry::tagLabel);
            }
        }
    }

    private static void feedParameters(byte[] input) {
        Settings settings = Settings.NONE;
        for (ParameterFile.Entry entry :
                ParameterFile.parse(ParameterFile.decode(input)).entries()) {
            settings = settings.withCommandLine(entry.name(), entry.value());
        }
        Registry.global().with(settings).check();
    }

    private static void feedPmi(byte[] input) {
        try {
            PmiFuzzing.feed(input);
        } catch (IOException _) {
            // Refused.
        }
    }

    private static void feedLog(byte[] input) throws IOException {
        Triage triage = new Triage(new Binaries(null, null, List.of()));
        try {
            triage.read("a.log", new ByteArrayInputStream(input));
        } catch (FloeException refused) {
            return;
        }
        triage.findings(false);
    }
}
