package dev.floe.probes.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.probes.library.ProbeMain.Topic;
import dev.floe.probes.os.ChildJvm;
import dev.floe.probes.os.Program;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Asks an installed library about itself. The library is loaded in a child JVM with a time limit, because it may take
 * over signals, crash or hang. A call takes up to about a second, so keep it off a thread that draws.
 *
 * @param messages gets what the library prints meanwhile, such as complaints about the user's settings
 * @param settings environment variables to use in place of the user's settings, or null for the user's
 */
public record LibraryProbe(
        Installation installation,
        Duration timeLimit,
        Consumer<String> messages,
        @Nullable Map<String, String> settings) {
    public static final Duration TIME_LIMIT = Duration.ofSeconds(60);

    private static final String ONLY_REPORTS = "dev.floe.probes.library.*;java.util.*;java.lang.*;!*";
    private static final Pattern JVM_CRASH =
            Pattern.compile("(?s)#\\s+(SIG\\w+) .*?Problematic frame:\\n# \\w\\s+([^\\n]*)");

    public LibraryProbe(Installation installation, Duration timeLimit) {
        this(installation, timeLimit, _ -> {}, null);
    }

    /** The variables of a library with the user's settings applied. Throws {@link FloeException} with the reason. */
    public static List<Parameter> variables(Library library, @Nullable Path prefix) {
        return new LibraryProbe(Installation.require(library, prefix), TIME_LIMIT)
                .read()
                .variables();
    }

    /** A probe that has only these settings, and none of the user's, which may be what breaks the library. */
    public LibraryProbe with(Map<String, String> only) {
        return new LibraryProbe(installation, timeLimit, messages, only);
    }

    /** @param trials {@code NAME=VALUE} pairs that UCX's own parser should try, one at a time */
    public LibraryReport read(String... trials) {
        Topic topic = switch (installation.library()) {
            case UCX -> Topic.UCX;
            case OMPI, MPICH -> Topic.MPI;
            case OFI -> Topic.OFI;
        };
        return (LibraryReport) ask(topic, installation.file(), trials);
    }

    /** PRRTE's and PMIx's variables. Empty unless PRRTE is beside this Open MPI. */
    public Optional<PrrteReport> launcher() {
        return installation.prrte().map(file -> (PrrteReport) ask(Topic.PRRTE, file));
    }

    /** UCX's transports and system devices. With a name, only that transport is opened. */
    public UcxDevices ucxDevices(@Nullable String only) {
        return (UcxDevices) ask(Topic.UCT, installation.file(), only == null ? "" : only);
    }

    /** Has UCX make a worker with the features that {@code ucx_info -u} would take, and an endpoint to the peer. */
    public UcpTrial ucpTrial(String features, UcpTrial.Peer peer) {
        return (UcpTrial) ask(Topic.UCP, installation.file(), features, peer.name());
    }

    private static boolean isSetting(String name) {
        return PrrteReport.reads(name) || Stream.of(Library.values()).anyMatch(any -> any.reads(name));
    }

    private static boolean locatesPlugins(String name) {
        return name.equals("FI_PROVIDER_PATH") || name.equals("UCX_MODULE_DIR") || name.endsWith("component_path");
    }

    private Object ask(Topic topic, Path file, String... arguments) {
        try {
            Path scratch = Files.createTempDirectory("floe-probe");
            try {
                return await(start(scratch, topic, file, arguments), scratch, file);
            } finally {
                delete(scratch);
            }
        } catch (IOException | ClassNotFoundException e) {
            throw new FloeException("cannot ask " + file + ": " + e, e);
        }
    }

    private Process start(Path scratch, Topic topic, Path file, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(ChildJvm.command(ProbeMain.class, scratch.resolve("crash")));
        command.addAll(List.of(topic.name(), file.toString()));
        command.addAll(List.of(scratch.resolve("report").toString(), Long.toString(timeLimit.toSeconds() + 5)));
        command.addAll(List.of(arguments));
        ProcessBuilder child = Program.builder(command)
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(scratch.resolve("output").toFile());
        Map<String, String> environment = child.environment();
        // Its own dependencies and plug-ins must come from the same installation.
        environment.merge("LD_LIBRARY_PATH", installation.folder().toString(), (users, own) -> own + ":" + users);
        if (settings != null) {
            child.directory(scratch.toFile());
            environment.keySet().removeIf(name -> isSetting(name) && !locatesPlugins(name));
            environment.put("HOME", scratch.toString());
            environment.putAll(settings);
        }
        return child.start();
    }

    private Object await(Process child, Path scratch, Path file) throws IOException, ClassNotFoundException {
        String subject = installation.library().title() + " (" + file + ")";
        try {
            if (!child.waitFor(timeLimit.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new FloeException(subject + " gave no answer within " + Text.duration(timeLimit.toNanos()));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new FloeException("interrupted while asking " + subject, e);
        } finally {
            child.destroyForcibly().onExit().join();
        }
        List<String> printed = new String(Files.readAllBytes(scratch.resolve("output")), UTF_8)
                .lines()
                .filter(line -> !line.isBlank())
                // UCX repeats a complaint for each listing, under a new time stamp.
                .map(line -> line.replaceFirst("^\\[[\\d.]+\\] .*? UCX +", ""))
                .distinct()
                .toList();
        if (child.exitValue() != 0 || !Files.exists(scratch.resolve("report"))) {
            throw new FloeException(subject + " " + failure(child.exitValue(), printed));
        }
        printed.forEach(messages);
        try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(scratch.resolve("report")))) {
            in.setObjectInputFilter(ObjectInputFilter.Config.createFilter(ONLY_REPORTS));
            return in.readObject();
        }
    }

    private static String failure(int status, List<String> printed) {
        Matcher crash = JVM_CRASH.matcher(String.join("\n", printed));
        if (crash.find()) return "crashed with " + crash.group(1) + " in " + crash.group(2);
        List<String> last = printed.subList(Math.max(0, printed.size() - 6), printed.size());
        return (status > 128 ? "crashed with signal " + (status - 128) : "failed")
                + (last.isEmpty() ? "" : ": " + String.join("; ", last));
    }

    private static void delete(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) Files.delete(file);
        }
    }
}
