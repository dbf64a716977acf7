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
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Asks an installed library about itself. The library is loaded in a child JVM with a time limit, because it may take
 * over signals, crash or hang. A call takes up to about a second, so keep it off a thread that draws.
 */
public final class LibraryProbe {
    public static final Duration TIME_LIMIT = Duration.ofSeconds(60);

    private static final String ONLY_REPORTS = "dev.floe.probes.library.*;java.util.*;java.lang.*;!*";
    private static final Pattern JVM_CRASH =
            Pattern.compile("(?s)#\\s+(SIG\\w+) .*?Problematic frame:\\n# \\w\\s+([^\\n]*)");

    private final Installation installation;
    private final Duration timeLimit;

    private record Question(Topic topic, Path file, List<String> arguments) {}

    private record Answer(Object value, List<String> printed) {}

    public LibraryProbe(Installation installation, Duration timeLimit) {
        this.installation = installation;
        this.timeLimit = timeLimit;
    }

    /** The variables of a library with the user's settings applied. Throws {@link FloeException} with the reason. */
    public static List<Parameter> variables(Library library, @Nullable Path prefix) {
        return new LibraryProbe(Installation.require(library, prefix), TIME_LIMIT)
                .read()
                .variables();
    }

    /** Reads the library with the user's settings applied. */
    public LibraryReport read() {
        return report(List.of(), (_, _) -> {});
    }

    /**
     * Reads the library without the user's settings, which may be what breaks it.
     *
     * @param settings environment variables to use in their place
     * @param trials {@code NAME=VALUE} pairs that UCX's own parser should try, one at a time
     */
    public LibraryReport readWith(Map<String, String> settings, List<String> trials) {
        return report(trials, only(settings));
    }

    /** PRRTE's and PMIx's variables with the user's settings applied. Empty unless PRRTE is beside this Open MPI. */
    public Optional<LauncherVariables> launcher() {
        return launcher((_, _) -> {});
    }

    /** Like {@link #launcher()}, with these environment variables in place of the user's settings. */
    public Optional<LauncherVariables> launcherWith(Map<String, String> settings) {
        return launcher(only(settings));
    }

    /** UCX's transports and system devices. With a name, only that transport is opened. */
    public UcxDevices ucxDevices(@Nullable String only, Consumer<String> messages) {
        return (UcxDevices) ask(Topic.UCT, messages, only == null ? "" : only);
    }

    /** Has UCX make a worker with the features that {@code ucx_info -u} would take, and an endpoint to the peer. */
    public UcpTrial ucpTrial(String features, UcpTrial.Peer peer, Consumer<String> messages) {
        return (UcpTrial) ask(Topic.UCP, messages, features, peer.name());
    }

    private Object ask(Topic topic, Consumer<String> messages, String... arguments) {
        Answer answer = run(new Question(topic, installation.file(), List.of(arguments)), (_, _) -> {});
        answer.printed().forEach(messages);
        return answer.value();
    }

    private Optional<LauncherVariables> launcher(BiConsumer<ProcessBuilder, Path> prepare) {
        return installation.prrte().map(file -> (LauncherVariables)
                run(new Question(Topic.PRRTE, file, List.of()), prepare).value());
    }

    private LibraryReport report(List<String> trials, BiConsumer<ProcessBuilder, Path> prepare) {
        Topic topic = switch (installation.library()) {
            case UCX -> Topic.UCX;
            case OMPI, MPICH -> Topic.MPI;
            case OFI -> Topic.OFI;
        };
        Answer answer = run(new Question(topic, installation.file(), trials), prepare);
        return ((LibraryReport) answer.value()).withMessages(answer.printed());
    }

    private static BiConsumer<ProcessBuilder, Path> only(Map<String, String> settings) {
        return (child, scratch) -> {
            Map<String, String> environment = child.directory(scratch.toFile()).environment();
            environment.keySet().removeIf(name -> isSetting(name) && !locatesPlugins(name));
            environment.put("HOME", scratch.toString());
            environment.putAll(settings);
        };
    }

    private static boolean isSetting(String name) {
        return LauncherVariables.reads(name) || Stream.of(Library.values()).anyMatch(any -> any.reads(name));
    }

    private static boolean locatesPlugins(String name) {
        return name.equals("FI_PROVIDER_PATH") || name.equals("UCX_MODULE_DIR") || name.endsWith("component_path");
    }

    private Answer run(Question question, BiConsumer<ProcessBuilder, Path> prepare) {
        try {
            Path scratch = Files.createTempDirectory("floe-probe");
            try {
                ProcessBuilder child = child(scratch, question);
                prepare.accept(child, scratch);
                return await(child.start(), scratch, question);
            } finally {
                delete(scratch);
            }
        } catch (IOException | ClassNotFoundException e) {
            throw new FloeException("cannot ask " + question.file() + ": " + e, e);
        }
    }

    private ProcessBuilder child(Path scratch, Question question) {
        List<String> command = new ArrayList<>(ChildJvm.command(ProbeMain.class, scratch.resolve("crash")));
        command.addAll(List.of(question.topic().name(), question.file().toString()));
        command.addAll(List.of(scratch.resolve("report").toString(), Long.toString(timeLimit.toSeconds() + 5)));
        command.addAll(question.arguments());
        ProcessBuilder child = Program.builder(command)
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(scratch.resolve("output").toFile());
        // Its own dependencies and plug-ins must come from the same installation.
        child.environment()
                .merge("LD_LIBRARY_PATH", installation.folder().toString(), (users, own) -> own + ":" + users);
        return child;
    }

    private Answer await(Process child, Path scratch, Question question) throws IOException, ClassNotFoundException {
        String subject = installation.library().title() + " (" + question.file() + ")";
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
        try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(scratch.resolve("report")))) {
            in.setObjectInputFilter(ObjectInputFilter.Config.createFilter(ONLY_REPORTS));
            return new Answer(in.readObject(), printed);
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
