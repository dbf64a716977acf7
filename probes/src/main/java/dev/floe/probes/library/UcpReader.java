package dev.floe.probes.library;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Makes a {@link UcpTrial}. The offsets are those of UCP's public structures. */
final class UcpReader {
    private static final Map<Character, Long> FEATURES =
            Map.of('t', 0x1L, 'r', 0x2L, 'a', 0xcL, 'w', 0x10L, 's', 0x20L, 'm', 0x40L);
    private static final int IN_PROGRESS = 1;

    private final CLibrary ucx;
    private final String letters;
    private final List<Long> workers = new ArrayList<>();

    /** The letters are those of {@code ucx_info -u}. */
    UcpReader(CLibrary ucx, String letters) {
        this.ucx = ucx;
        this.letters = letters;
    }

    UcpTrial read(UcpTrial.Peer peer) {
        long context = context();
        long worker = worker(context);
        try {
            return new UcpTrial(
                    lines("ucp_context_print_info", context),
                    lines("ucp_worker_print_info", worker),
                    peer == UcpTrial.Peer.NONE
                            ? List.of()
                            : lines("ucp_ep_print_info", connect(context, worker, peer)));
        } finally {
            // A worker may own segments of shared memory, which would outlive this process.
            workers.forEach(each -> ucx.call("ucp_worker_destroy", each));
        }
    }

    private long context() {
        long features = letters.chars()
                .mapToLong(letter -> FEATURES.getOrDefault((char) letter, 0L))
                .reduce(0, (a, b) -> a | b);
        return UcxReader.context(ucx, features);
    }

    private long worker(long context) {
        workers.add(UcxReader.made(ucx, "ucp_worker_create", context, structure(0)));
        return workers.getLast();
    }

    private long connect(long context, long worker, UcpTrial.Peer peer) {
        MemorySegment attributes = structure(6); // UCP_WORKER_ATTR_FIELD_ADDRESS and ADDRESS_FLAGS
        attributes.set(JAVA_INT, 12, peer == UcpTrial.Peer.INTER ? 1 : 0); // UCP_WORKER_ADDRESS_FLAG_NET_ONLY
        UcxReader.check(ucx, "ucp_worker_query", peer == UcpTrial.Peer.SELF ? worker : worker(context), attributes);

        MemorySegment parameters = structure(3); // UCP_EP_PARAM_FIELD_REMOTE_ADDRESS and ERR_HANDLING_MODE
        parameters.set(JAVA_LONG, 8, attributes.get(JAVA_LONG, 16));
        parameters.set(JAVA_INT, 16, letters.contains("e") ? 1 : 0);
        long endpoint = UcxReader.made(ucx, "ucp_ep_create", worker, parameters);

        // The lanes are final only once the two sides have shaken hands. An error comes as a small negative number.
        long flush = ucx.call("ucp_ep_flush_nbx", endpoint, structure(0));
        if (flush > 0) {
            while ((byte) ucx.call("ucp_request_check_status", flush) == IN_PROGRESS)
                workers.forEach(each -> ucx.call("ucp_worker_progress", each));
            ucx.call("ucp_request_free", flush);
        }
        return endpoint;
    }

    private static MemorySegment structure(long fieldMask) {
        MemorySegment structure = Arena.global().allocate(1024, Long.BYTES);
        structure.set(JAVA_LONG, 0, fieldMask);
        return structure;
    }

    private List<String> lines(String printer, long object) {
        return UcxReader.printed(stream -> ucx.call(printer, object, stream))
                .lines()
                .map(line -> line.replaceFirst("^# ?", "").stripTrailing())
                .filter(line -> !line.isEmpty())
                .toList();
    }
}
