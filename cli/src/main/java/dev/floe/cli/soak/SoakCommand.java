package dev.floe.cli.soak;

import dev.floe.cli.kit.Json;
import dev.floe.cli.kit.QueryCommand;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.Platform;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code floe soak}. */
@Command(name = "soak", description = "Run checked traffic while killing, stopping and cutting off its ranks.")
public final class SoakCommand extends QueryCommand {
    private static final int MAX_RANKS = 16;

    enum Profile {
        JOB,
        SERVICE
    }

    @Option(
            names = "--profile",
            paramLabel = "job|service",
            description =
                    "job, the default, puts ranks through mishaps. service sends short-lived clients to one server.")
    Profile profile = Profile.JOB;

    @Option(
            names = "--clients",
            paramLabel = "N",
            description = "How many clients the service gets. By default, 100000.")
    long clients = 100_000;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            description = "Run for at least this long, and until every mishap has happened. By default, 1m.")
    Duration duration = Duration.ofMinutes(1);

    @Option(
            names = {"-n", "--ranks"},
            paramLabel = "N",
            description = "How many processes. By default, 3.")
    int ranks = 3;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "Decides the traffic and the mishaps, but not their timing.")
    @Nullable
    Long seed;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (ranks <= Soak.SURVIVORS || ranks > MAX_RANKS) {
            throw new FloeException("--ranks must be " + (Soak.SURVIVORS + 1) + " to " + MAX_RANKS + ".");
        }
        if (clients < ServiceSoak.MIN_CLIENTS)
            throw new FloeException("--clients must be at least " + ServiceSoak.MIN_CLIENTS + ".");
        Platform.require();
        long chosen = seed != null ? seed : new Random().nextInt(1_000_000);
        Path folder = Files.createTempDirectory("floe-soak-");
        List<String> isolation = profile == Profile.JOB ? isolation(folder) : List.of();
        try (Members members = new Members(folder, isolation, ranks)) {
            err().println("Soaking with seed " + chosen + ". Watch with: floe top --state-dir "
                    + members.stateFolder());
            err().flush();
            if (profile == Profile.JOB) print(new Soak(members, chosen).run(duration));
            else print(new ServiceSoak(members, chosen).run(clients));
        } catch (Finding e) {
            err().println("The soak failed: " + e.getMessage() + ". The logs and state files are in " + folder + ".");
            return PROBLEM_FOUND;
        }
        FloeDirectory.removeTree(folder);
        return FINE;
    }

    private List<String> isolation(Path folder) throws IOException, InterruptedException {
        // A private /dev/shm would hide a folder in the real one.
        List<String> isolation = folder.toRealPath().startsWith("/dev/shm") ? List.of() : Member.isolation();
        if (isolation.isEmpty())
            err().println("No private /dev/shm can be mounted here (see unshare), so none is filled.");
        return isolation;
    }

    private void print(Soak.Report report) {
        if (json) {
            Json.print(out(), report);
            return;
        }
        out().println("No wrong byte, no hang, no growth, and nothing left behind.");
        out().println("compared       " + Text.bytes(report.bytesCompared()));
        out().println("conversations  " + report.conversationsFinished() + " finished, " + report.conversationsBroken()
                + " broken off");
        out().println("mishaps        "
                + report.mishaps().entrySet().stream()
                        .map(each -> each.getValue() + " " + each.getKey())
                        .collect(Collectors.joining(", ")));
        for (int rank = 0; rank < Soak.SURVIVORS; rank++) {
            out().println("rank " + rank + " warm    " + report.before().get(rank));
            out().println("rank " + rank + " at end  " + report.after().get(rank));
        }
    }

    private void print(ServiceSoak.Report report) {
        if (json) {
            Json.print(out(), report);
            return;
        }
        out().println("No lost message, no wrong byte, no growth, no slowdown, and nothing left behind.");
        for (ServiceSoak.Stage stage : report.stages())
            out().println(String.format("%7d clients  %s", stage.clients(), stage));
    }
}
