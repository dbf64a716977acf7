package dev.floe.probes.library;

import dev.floe.engine.api.FloeException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;

/** The child of {@link LibraryProbe}. Its arguments: topic, file, report file, seconds to live, and what the topic takes. */
final class ProbeMain {
    // UCX reads these as it loads, also under MPI, and would take the JVM's signals, patch libc or write files.
    private static final Map<String, String> HARMLESS_UCX = Map.of(
            "UCX_HANDLE_ERRORS", "none",
            "UCX_ERROR_SIGNALS", "",
            "UCX_DEBUG_SIGNO", "0",
            "UCX_MEM_EVENTS", "n",
            "UCX_LOG_FILE", "",
            "UCX_LOG_LEVEL", "warn",
            "UCX_PROFILE_MODE", "");

    /** What the child is asked about. */
    enum Topic {
        UCX,
        UCT,
        UCP,
        MPI,
        OFI,
        PRRTE
    }

    private ProbeMain() {}

    static void main(String[] arguments) throws IOException {
        // Ends this process even when its parent was killed and can no longer keep the time limit.
        CLibrary.LIBC.call("alarm", Long.parseLong(arguments[3]));
        int status = 0;
        try {
            List<String> rest = List.of(arguments).subList(4, arguments.length);
            write(read(Topic.valueOf(arguments[0]), Path.of(arguments[1]), rest), Path.of(arguments[2]));
        } catch (FloeException e) {
            System.err.println(e.getMessage());
            status = 1;
        }
        // The libraries' exit handlers are one more place to crash or hang.
        CLibrary.LIBC.call("fflush", 0);
        CLibrary.LIBC.call("_exit", status);
    }

    private static Serializable read(Topic topic, Path file, List<String> rest) {
        // The JDK copies the environment at its first use, which must come before any change.
        Map<String, String> users = System.getenv();
        HARMLESS_UCX.forEach(CLibrary::setEnvironment);
        // Without memory events UCX has no registration cache, and its costs and thresholds are not a job's.
        if (topic == Topic.UCT || topic == Topic.UCP)
            CLibrary.setEnvironment("UCX_MEM_EVENTS", users.get("UCX_MEM_EVENTS"));
        CLibrary loaded = CLibrary.open(file);
        // UCX reads the environment anew for a listing, which must show what the user chose.
        if (EnumSet.of(Topic.UCX, Topic.UCT, Topic.UCP).contains(topic))
            HARMLESS_UCX.keySet().forEach(name -> CLibrary.setEnvironment(name, users.get(name)));
        return switch (topic) {
            case UCX -> new UcxReader(loaded).read(rest);
            case UCT -> new UctReader(loaded).read(rest.getFirst());
            case UCP -> new UcpReader(loaded, rest.getFirst()).read(UcpTrial.Peer.valueOf(rest.getLast()));
            case PRRTE -> new PrrteReader(loaded).read();
            case MPI -> new MpiReader(loaded).read();
            case OFI -> new OfiReader(loaded).read();
        };
    }

    private static void write(Serializable report, Path file) throws IOException {
        try (var out = new ObjectOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            out.writeObject(report);
        }
    }
}
