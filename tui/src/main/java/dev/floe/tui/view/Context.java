package dev.floe.tui.view;

import dev.floe.probes.debug.RankStacks;
import dev.floe.probes.library.Library;
import dev.floe.probes.library.Parameter;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.RankHistory;
import dev.floe.probes.model.VariableState;
import dev.floe.recordings.capture.LiveEvents;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;

/** What a view may see and ask for. */
public interface Context {
    List<LatestJob> jobs();

    /** The job that is open. Only the list of jobs is shown without one. */
    LatestJob watched();

    /** The rank that the views are narrowed to. */
    OptionalInt rank();

    /** Where the jobs are, such as {@code on node1, node2}. */
    String place();

    /** False for a snapshot, which has no rates. */
    boolean isLive();

    /** False while a single frame is printed. */
    boolean isInteractive();

    /** The same process with its variables and components, which may be a moment older. */
    ProcessState whole(ProcessState process);

    /** The same with the variables of a watched process, which is asked for them now and then. */
    ProcessState withVariables(ProcessState process);

    /** Collects the stacks of the shown ranks. */
    CompletableFuture<List<RankStacks>> stacks();

    CompletableFuture<List<Parameter>> variablesOf(Library library);

    /** The job's JFR events so far, the oldest first. */
    List<LiveEvents.Line> events();

    /** Asks whether the shown ranks should record, and has them do so until top ends. */
    void recordEvents();

    void openJob(String id);

    void openRank(int rank, Tab tab);

    /** Shows a page until Esc. */
    void open(View page);

    /** Asks for a new value, and then whether to set it in the shown ranks. */
    void edit(VariableState variable);

    /** The ranks that are shown. */
    default List<ProcessState> processes() {
        JobState job = watched().job();
        return rank().isEmpty()
                ? job.processes()
                : job.rank(rank().getAsInt()).stream().toList();
    }

    /** Takes one of the open job's processes. */
    default RankHistory history(ProcessState process) {
        return watched().trend().history(process);
    }

    /** Whether there is a past to draw. */
    default boolean drawsHistory() {
        return isLive() && isInteractive();
    }
}
