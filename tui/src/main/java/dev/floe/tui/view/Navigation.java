package dev.floe.tui.view;

import dev.floe.probes.library.Library;
import dev.floe.probes.library.LibraryProbe;
import dev.floe.probes.library.Parameter;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.RankHistory;
import dev.floe.recordings.capture.LiveEvents;
import dev.floe.tui.job.Actions;
import dev.floe.tui.job.LatestJob;
import dev.floe.tui.job.Poller;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where the user is: in which job, rank, tab and page. It is the views' window on the data. */
public final class Navigation {
    final Poller poller;
    final Actions actions;
    private final @Nullable Path prefix;
    private final boolean interactive;
    private final View jobList = new JobsView(this);
    private final Map<Tab, View> jobViews = new EnumMap<>(Tab.class);
    private final Map<Tab, View> rankViews = new EnumMap<>(Tab.class);
    private final Deque<View> pages = new ArrayDeque<>();
    private Poller.Sample sample;
    // Taken once for each sample, so that a pause holds them still too.
    private @Nullable List<LiveEvents.Line> events;
    private @Nullable LatestJob open;
    private OptionalInt rank = OptionalInt.empty();
    private Tab tab = Tab.RANKS;
    private Tab tabBeforeRank = tab;
    private boolean opensOnlyJob = true;

    /** The prefix is where native libraries are installed, if not in the usual places. */
    public Navigation(Poller poller, Actions actions, @Nullable Path prefix, boolean interactive) {
        this.poller = poller;
        this.actions = actions;
        this.prefix = prefix;
        this.interactive = interactive;
        sample = poller.latest();
    }

    public void startAt(String jobId, OptionalInt firstRank, Tab firstTab) {
        tab = firstTab;
        tabBeforeRank = tab;
        openJob(jobId);
        if (hasJob()) rank = firstRank;
        update();
    }

    /** Takes the poller's latest sample. */
    public void update() {
        sample = poller.latest();
        events = null;
        LatestJob before = open;
        if (before == null) {
            if (opensOnlyJob) onlyJob().ifPresent(only -> openJob(only.job().id()));
            return;
        }
        // A process's job id changes when it joins, so the job that has its process now comes first.
        String known = Poller.key(before.job().processes().getFirst());
        open = sample.jobs().stream()
                .filter(each -> each.job().id().equals(before.job().id())
                        || each.job().processes().stream().map(Poller::key).anyMatch(known::equals))
                .findFirst()
                .orElse(new LatestJob(before.trend(), before.diagnosis(), true));
        if (!open.job().id().equals(before.job().id())) jobViews.clear();
        poller.focus(open.job().id());
    }

    private Optional<LatestJob> onlyJob() {
        List<LatestJob> alive =
                sample.jobs().stream().filter(each -> each.job().isAlive()).toList();
        List<LatestJob> candidates = alive.isEmpty() ? sample.jobs() : alive;
        // Ranks that have not joined yet look like jobs of their own, so they do not rule it out.
        long joined = candidates.stream()
                .filter(each -> each.job().processes().getFirst().stage().equals("joined"))
                .count();
        if (joined > 1) opensOnlyJob = false;
        return candidates.size() == 1 ? Optional.of(candidates.getFirst()) : Optional.empty();
    }

    public Poller.Sample sample() {
        return sample;
    }

    public boolean hasJob() {
        return open != null;
    }

    public Tab tab() {
        return tab;
    }

    public View view() {
        if (!pages.isEmpty()) return pages.getLast();
        if (!hasJob()) return jobList;
        return (rank.isEmpty() ? jobViews : rankViews).computeIfAbsent(tab, _ -> {
            View view = tab.create(this);
            view.enter();
            return view;
        });
    }

    public void show(Tab next) {
        if (!hasJob()) jobList.press("Enter");
        pages.clear();
        tab = next;
        View known = (rank.isEmpty() ? jobViews : rankViews).get(tab);
        if (known != null) known.enter();
    }

    public boolean canGoBack() {
        return hasJob() || !pages.isEmpty();
    }

    public void back() {
        if (!pages.isEmpty()) {
            pages.removeLast();
        } else if (rank.isPresent()) {
            leaveRank();
        } else if (hasJob() && tab != Tab.RANKS) {
            tab = Tab.RANKS;
        } else {
            leaveJob();
        }
    }

    public void leaveRank() {
        pages.clear();
        if (rank.isPresent()) tab = tabBeforeRank;
        rank = OptionalInt.empty();
    }

    public void leaveJob() {
        leaveRank();
        tab = Tab.RANKS;
        open = null;
        poller.focus("");
        poller.hurry();
    }

    /** Narrows the views to the next or the previous rank. */
    public void stepRank(int step) {
        List<Integer> ranks =
                watched().job().processes().stream().map(ProcessState::rank).toList();
        int index = rank.isEmpty() ? Math.min(0, step) : ranks.indexOf(rank.getAsInt()) + step;
        openRank(ranks.get(Math.floorMod(index, ranks.size())), tab);
    }

    /** The rank that an action means: the one that is open or selected, unless only another one fits. */
    public Optional<ProcessState> subject(Predicate<ProcessState> fits) {
        return chosen().filter(fits)
                .or(() -> watched().job().processes().stream().filter(fits).findFirst());
    }

    /** The rank that is open or selected. */
    public Optional<ProcessState> chosen() {
        return watched().job().rank(rank.orElseGet(() -> view().selectedRank()));
    }

    void openJob(String id) {
        for (LatestJob each : sample.jobs()) {
            if (!each.job().id().equals(id)) continue;
            open = each;
            events = null;
            opensOnlyJob = false;
            jobViews.clear();
            poller.focus(id);
        }
    }

    void openRank(int next, Tab shown) {
        if (rank.isEmpty()) tabBeforeRank = tab;
        rank = OptionalInt.of(next);
        tab = shown;
        rankViews.clear();
        pages.clear();
    }

    /** Shows a page until Esc. */
    public void open(View page) {
        pages.add(page);
    }

    /** The job that is open. Only the list of jobs is shown without one. */
    public LatestJob watched() {
        return Objects.requireNonNull(open, "no job is open");
    }

    /** The rank that the views are narrowed to. */
    public OptionalInt rank() {
        return rank;
    }

    /** False for a snapshot, which has no rates. */
    public boolean isLive() {
        return poller.source().isLive();
    }

    /** False while a single frame is printed. */
    public boolean isInteractive() {
        return interactive;
    }

    /** Whether there is a past to draw. */
    boolean drawsHistory() {
        return isLive() && interactive;
    }

    /** The ranks that are shown. */
    public List<ProcessState> processes() {
        JobState job = watched().job();
        return rank.isEmpty()
                ? job.processes()
                : job.rank(rank.getAsInt()).stream().toList();
    }

    /** Takes one of the open job's processes. */
    RankHistory history(ProcessState process) {
        return watched().trend().history(process);
    }

    CompletableFuture<List<Parameter>> variablesOf(Library library) {
        return load(() -> LibraryProbe.variables(library, prefix));
    }

    List<LiveEvents.Line> events() {
        if (events == null) events = poller.events(watched().job());
        return events;
    }

    <T> CompletableFuture<T> load(Supplier<T> work) {
        return interactive ? actions.inBackground(work) : CompletableFuture.completedFuture(work.get());
    }
}
