package dev.floe.cli.inspect;

import dev.floe.cli.kit.Json;
import dev.floe.cli.kit.QueryCommand;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.schema.NumberColumn;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.text.Text;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.Gap;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Traffic;
import dev.floe.probes.process.CaptureLine;
import dev.floe.probes.process.Detail;
import dev.floe.probes.process.LocalSource;
import dev.floe.probes.process.StateSource;
import dev.floe.probes.process.Target;
import dev.floe.recordings.snapshot.SnapshotExtras;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code floe ps}. */
@Command(
        name = "ps",
        description = "List the processes of Floe, UCX and MPI jobs: running, stopped, frozen and dead ones.")
public final class PsCommand extends QueryCommand {
    private static final int MAX_ACTIVITY_LENGTH = 90;

    static final Columns<ProcessState> COLUMNS = new Columns<ProcessState>()
            .add("job", "JOB", ProcessState::job)
            .add("rank", ">RANK", ProcessState::rank)
            .add("pid", ">PID", ProcessState::pid)
            .add("phase", "PHASE", process -> process.phase().label())
            .add("host", "HOST", ProcessState::host)
            .millis("ageMillis", ">AGE", process -> process.age(process.startedAt()))
            .add("messagesSent", ">SENT", process -> process.traffic().messagesSent(), ifCounted(Traffic::messagesSent))
            .add(
                    "messagesReceived",
                    ">RECEIVED",
                    process -> process.traffic().messagesReceived(),
                    ifCounted(Traffic::messagesReceived))
            .add("activity", "ACTIVITY", ProcessState::activity, process -> shortened(process.activity()))
            .json("size", ProcessState::size)
            .json("jobId", ProcessState::jobId)
            .json("stage", ProcessState::stage)
            .json("program", ProcessState::program)
            .json("stateFile", process -> process.reading().path())
            .json("watched", process -> !process.isUnwatched());

    private static final Columns<ProcessState> NATIVE_COLUMNS = new Columns<ProcessState>()
            .add("job", "JOB", ProcessState::job)
            .add("rank", ">RANK", process -> ifKnown(process, ProcessSchema.RANK))
            .json("size", process -> ifKnown(process, ProcessSchema.SIZE))
            .add("pid", ">PID", ProcessState::pid)
            .add("phase", "PHASE", process -> process.phase().label())
            .add("libraries", "LIBRARIES", process -> process.library().split(","), ProcessState::library)
            .add(
                    "command",
                    "COMMAND",
                    process -> process.reading().image().process().text(ProcessSchema.COMMAND));

    @Parameters(arity = "0..1", paramLabel = "TARGET", description = "Only this job, rank, pid or snapshot file.")
    @Nullable
    String name;

    @Option(names = "--native", description = "List every process that has UCX or MPI loaded, with its libraries.")
    boolean nativeProcesses;

    /** The far end of {@code --hosts}. */
    @Option(names = "--serve", hidden = true)
    boolean serve;

    @Option(names = "--serve-stacks", hidden = true)
    @Nullable
    String stacksOfJob;

    @Option(names = "--serve-variables", hidden = true)
    @Nullable
    String variablesOfJob;

    @Mixin
    TargetOptions targets = new TargetOptions();

    @Override
    public Integer call() throws IOException {
        if (serve) return serve();
        if (nativeProcesses) return listNative();
        if (name != null) {
            try (Target target = targets.open(name)) {
                return list(target.processes(), target.job().gaps(), target.source());
            }
        }
        try (StateSource source = targets.source()) {
            Capture capture = source.read(Detail.ACTIVITY, "");
            return list(
                    capture.listedJobs().stream()
                            .flatMap(job -> job.processes().stream())
                            .toList(),
                    capture.gaps(),
                    source);
        }
    }

    private int list(List<ProcessState> processes, List<Gap> gaps, StateSource source) {
        print(COLUMNS, processes, "No Floe processes " + source.place() + ".");
        Notes.gaps(gaps, err());
        return gaps.stream().anyMatch(Gap::isWholeHost) ? PROBLEM_FOUND : FINE;
    }

    private void print(Columns<ProcessState> columns, List<ProcessState> processes, String ifNone) {
        if (json) Json.print(out(), columns.json(processes));
        else if (processes.isEmpty()) err().println(Text.printable(ifNone));
        else columns.table(processes).print(out());
        out().flush();
    }

    /** Null where no launcher gave it. */
    private static @Nullable Long ifKnown(ProcessState process, NumberColumn column) {
        RowImage row = process.reading().image().process();
        return row.has(column) ? row.number(column) : null;
    }

    private static Function<ProcessState, String> ifCounted(ToLongFunction<Traffic> count) {
        return process -> process.isUnwatched() ? "-" : Long.toString(count.applyAsLong(process.traffic()));
    }

    private static String shortened(String text) {
        return text.length() <= MAX_ACTIVITY_LENGTH ? text : text.substring(0, MAX_ACTIVITY_LENGTH - 3) + "...";
    }

    private int listNative() {
        if (name != null || targets.namesHosts()) {
            throw new FloeException("--native lists this host's processes, and takes neither a target nor --hosts");
        }
        List<ProcessState> processes = new LocalSource(null).read().processes();
        print(NATIVE_COLUMNS, processes, "None of your processes has UCX or MPI loaded.");
        return FINE;
    }

    private int serve() throws IOException {
        try (StateSource source = targets.source()) {
            do {
                out().println(CaptureLine.encode(served(source)));
            } while (!out().checkError() && IO.readln() != null);
        }
        return FINE;
    }

    private Capture served(StateSource source) {
        if (stacksOfJob != null) return SnapshotExtras.addTo(source.read(Detail.STACKS, stacksOfJob));
        return variablesOfJob == null ? source.read() : source.read(Detail.VARIABLES, variablesOfJob);
    }
}
