package dev.floe.tui;

import dev.floe.probes.debug.RankStacks;
import dev.floe.probes.library.Library;
import dev.floe.probes.library.LibraryProbe;
import dev.floe.probes.library.Parameter;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.VariableState;
import dev.floe.recordings.capture.LiveEvents;
import dev.floe.tui.view.Context;
import dev.floe.tui.view.JobsView;
import dev.floe.tui.view.LatestJob;
import dev.floe.tui.view.Tab;
import dev.floe.tui.view.View;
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
final class Navigation implements Context {
    private final Poller monitor;
    private final Settings settings;
    private final boolean interactive;
    private final Actions actions;
    private final View jobList = new JobsView(this);
    private final Map<Tab, View> jobViews = new EnumMap<>(Tab.class);
    private final Map<Tab, View> rankViews = new EnumMap<>(Tab.class);
    private final Deque<View> pages = new ArrayDeque<>();
    private Poller.Sample sample;
    // Taken once for each sample, so that a pause holds them still too.
    private @Nullable List<LiveEvents.Line> events;
    private @Nullable LatestJob open;
    private OptionalInt rank = OptionalInt.empty();
    private Tab tab;
    private Tab tabBeforeRank;
    private boolean opensOnlyJob = true;

    Navigation(Poller monitor, Settings settings, Actions actions, boolean interactive) {
        this.monitor = monitor;
        this.settings = settings;
        this.actions = actions;
        this.interactive = interactive;
        sample = monitor.latest();
        tab = settings.tab();
        tabBeforeRank = tab;
        openJob(settings.jobId());
        if (hasJob()) rank = settings.rank();
        update();
    }

    /** Takes the monitor's latest sample. */
    void update() {
        sample = monitor.latest();
        events = null;
        LatestJob before = open;
        if (before == null) {
            if (opensOnlyJob) onlyJob().ifPresent(only -> openJob(only.job().id()));
            return;
        }
        // A process's job id changes when it joins, so the job that has its process now comes first.
        ProcessState known = before.job().processes().getFirst();
        open = sample.jobs().stream()
                .filter(each -> each.job().id().equals(before.job().id())
                        || each.job().processes().stream()
                                .anyMatch(process -> process.pid() == known.pid()
                                        && process.reading()
                                                .path()
                                                .equals(known.reading().path())
                                        && process.host().equals(known.host())))
                .findFirst()
                .orElse(new LatestJob(before.trend(), before.diagnosis(), true));
        if (!open.job().id().equals(before.job().id())) jobViews.clear();
        monitor.focus(open.job().id());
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

    Poller.Sample sample() {
        return sample;
    }

    boolean hasJob() {
        return open != null;
    }

    Tab tab() {
        return tab;
    }

    View view() {
        if (!pages.isEmpty()) return pages.getLast();
        if (!hasJob()) return jobList;
        return (rank.isEmpty() ? jobViews : rankViews).computeIfAbsent(tab, _ -> {
            View view = tab.create(this);
            view.enter();
            return view;
        });
    }

    void show(Tab next) {
        if (!hasJob()) jobList.press("Enter");
        pages.clear();
        tab = next;
        View known = (rank.isEmpty() ? jobViews : rankViews).get(tab);
        if (known != null) known.enter();
    }

    boolean canGoBack() {
        return hasJob() || !pages.isEmpty();
    }

    void back() {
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

    void leaveRank() {
        pages.clear();
        if (rank.isPresent()) tab = tabBeforeRank;
        rank = OptionalInt.empty();
    }

    void leaveJob() {
        leaveRank();
        tab = Tab.RANKS;
        open = null;
        monitor.focus("");
        monitor.hurry();
    }

    /** Narrows the views to the next or the previous rank. */
    void stepRank(int step) {
        List<Integer> ranks =
                watched().job().processes().stream().map(ProcessState::rank).toList();
        int index = rank.isEmpty() ? Math.min(0, step) : ranks.indexOf(rank.getAsInt()) + step;
        openRank(ranks.get(Math.floorMod(index, ranks.size())), tab);
    }

    /** The rank that an action means: the one that is open or selected, unless only another one fits. */
    Optional<ProcessState> subject(Predicate<ProcessState> fits) {
        return chosen().filter(fits)
                .or(() -> watched().job().processes().stream().filter(fits).findFirst());
    }

    /** The rank that is open or selected. */
    Optional<ProcessState> chosen() {
        return watched().job().rank((rank.isPresent() ? rank : view().selectedRank()).orElse(-1));
    }

    @Override
    public void openJob(String id) {
        for (LatestJob each : sample.jobs()) {
            if (!each.job().id().equals(id)) continue;
            open = each;
            events = null;
            opensOnlyJob = false;
            jobViews.clear();
            monitor.focus(id);
        }
    }

    @Override
    public void openRank(int next, Tab shown) {
        if (rank.isEmpty()) tabBeforeRank = tab;
        rank = OptionalInt.of(next);
        tab = shown;
        rankViews.clear();
        pages.clear();
    }

    @Override
    public void open(View page) {
        pages.add(page);
    }

    @Override
    public List<LatestJob> jobs() {
        return sample.jobs();
    }

    @Override
    public LatestJob watched() {
        return Objects.requireNonNull(open, "no job is open");
    }

    @Override
    public OptionalInt rank() {
        return rank;
    }

    @Override
    public String place() {
        return monitor.source().place();
    }

    @Override
    public boolean isLive() {
        return monitor.source().isLive();
    }

    @Override
    public boolean isInteractive() {
        return interactive;
    }

    @Override
    public ProcessState whole(ProcessState process) {
        return monitor.whole(process);
    }

    @Override
    public ProcessState withVariables(ProcessState process) {
        return monitor.withVariables(process);
    }

    @Override
    public CompletableFuture<List<RankStacks>> stacks() {
        String jobId = watched().job().id();
        List<ProcessState> shown = processes();
        return load(() -> monitor.stacks(jobId, shown));
    }

    @Override
    public CompletableFuture<List<Parameter>> variablesOf(Library library) {
        return load(() -> LibraryProbe.variables(library, settings.prefix()));
    }

    @Override
    public List<LiveEvents.Line> events() {
        if (events == null) events = monitor.events().of(watched().job());
        return events;
    }

    @Override
    public void recordEvents() {
        actions.recordEvents(watched().job().id(), processes());
    }

    private <T> CompletableFuture<T> load(Supplier<T> work) {
        return interactive ? actions.inBackground(work) : CompletableFuture.completedFuture(work.get());
    }

    @Override
    public void edit(VariableState variable) {
        actions.edit(processes(), variable);
    }
}
