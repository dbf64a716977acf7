package dev.floe.cli.doctor;

import dev.floe.cli.kit.Json;
import dev.floe.cli.kit.QueryCommand;
import dev.floe.cli.kit.Style;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.probes.host.Checkup;
import dev.floe.probes.host.Checkup.Status;
import dev.floe.probes.host.Doctor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code floe doctor}. */
@Command(
        name = "doctor",
        description = {
            "Try what Floe and MPI jobs need on this host.",
            "Exits with 1 when it found a problem that makes jobs fail."
        })
public final class DoctorCommand extends QueryCommand {
    @Option(
            names = "--prefix",
            paramLabel = "DIR",
            description = "Where UCX, MPI or libfabric is installed. May be repeated.")
    List<Path> prefixes = new ArrayList<>();

    private record Row(String name, String status, String summary, String advice) {}

    @Override
    public Integer call() {
        for (Path prefix : prefixes) {
            if (!Files.isDirectory(prefix)) throw new FloeException("--prefix " + prefix + " is not a folder");
        }
        List<Checkup> checkups = Doctor.examine(prefixes);
        long problems = count(checkups, Status.PROBLEM);
        if (json) {
            Json.print(
                    out(),
                    checkups.stream()
                            .map(one -> new Row(one.name(), one.status().label(), one.finding(), one.cure()))
                            .toList());
        } else {
            checkups.forEach(this::print);
            out().println();
            out().println(Text.count(problems, "problem") + ", "
                    + Text.count(count(checkups, Status.WARNING), "warning") + ".");
        }
        return problems > 0 ? PROBLEM_FOUND : FINE;
    }

    private void print(Checkup checkup) {
        Style style = switch (checkup.status()) {
            case OK -> Style.GOOD;
            case NOTE -> Style.DIM;
            case WARNING -> Style.WARNING;
            case PROBLEM -> Style.BAD;
        };
        out().printf(
                        "%s %-14s %s%n",
                        style.of("%-8s".formatted(checkup.status().label())),
                        checkup.name(),
                        Text.printable(checkup.finding()));
        if (!checkup.cure().isEmpty())
            out().println(" ".repeat(24) + Style.ACCENT.of("Cure: ") + Text.printable(checkup.cure()));
    }

    private static long count(List<Checkup> checkups, Status status) {
        return checkups.stream().filter(checkup -> checkup.status() == status).count();
    }
}
