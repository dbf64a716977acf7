package dev.floe.cli.launch;

import dev.floe.engine.bootstrap.JobFolder;
import dev.floe.engine.state.JobIdentity;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The processes of a local job. Closing leaves none of them, and none that they were seen to start. */
final class Ranks implements AutoCloseable {
    private final String jobId = JobIdentity.newId();
    private final JobFolder folder;
    private final Watchdog watchdog;
    private final List<Process> processes = new ArrayList<>();
    private final List<OutputRelay> relays = new ArrayList<>();
    private final Set<ProcessHandle> offspring = new HashSet<>();

    private long nextLook = System.nanoTime();

    Ranks() throws IOException {
        folder = JobFolder.create(jobId);
        watchdog = new Watchdog(folder);
    }

    /** Starts every rank. The listener hears of each one's end on a thread of its own. */
    void start(JobPlan plan, List<String> command, OutputSink out, OutputSink err, Consumer<ExitStatus> listener)
            throws IOException {
        Cores cores = plan.bindsToCores ? new Cores() : null;
        if (cores != null && cores.count() < plan.ranks) {
            err.say(plan.ranks + " ranks are bound to only " + cores.count() + " cores, so some share one");
        }
        for (int rank = 0; rank < plan.ranks; rank++) {
            ProcessBuilder builder = builder(plan, rank, command);
            Process process = cores == null ? builder.start() : cores.startBound(rank, builder);
            processes.add(process);
            relays.add(new OutputRelay(rank, process, process.getInputStream(), out, false));
            relays.add(new OutputRelay(rank, process, process.getErrorStream(), err, true));
            int number = rank;
            Thread.ofPlatform().daemon().name("floe-rank-" + rank).start(() -> awaitEnd(number, process, listener));
        }
    }

    private ProcessBuilder builder(JobPlan plan, int rank, List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(watchdog.watched(rank, command));
        builder.redirectInput(rank == 0 && plan.readsInput ? Redirect.INHERIT : Redirect.from(new File("/dev/null")));
        Map<String, String> environment = builder.environment();
        environment.put(JobFolder.FOLDER_VARIABLE, folder.path().toString());
        environment.put(JobFolder.ID_VARIABLE, jobId);
        environment.put(JobFolder.RANK_VARIABLE, Integer.toString(rank));
        environment.put(JobFolder.SIZE_VARIABLE, Integer.toString(plan.ranks));
        return builder;
    }

    private void awaitEnd(int rank, Process process, Consumer<ExitStatus> listener) {
        try {
            int status = process.waitFor();
            listener.accept(new ExitStatus(rank, process.pid(), status, Files.exists(folder.joined(rank))));
        } catch (InterruptedException e) {
            throw new IllegalStateException("nothing interrupts this thread", e);
        }
    }

    /** Tells the ranks that still wait for this one to join. */
    void bury(ExitStatus ending) throws IOException {
        watchdog.forget(ending.rank());
        JobFolder.publish(folder.ended(ending.rank()), ending.how().getBytes(StandardCharsets.UTF_8));
    }

    /** Waits for the last output of a rank that has ended. */
    void drain(int rank) {
        for (OutputRelay relay : relays.subList(2 * rank, 2 * rank + 2)) relay.drain();
    }

    /** The end of a rank's standard error. */
    byte[] lastErrors(int rank) {
        return relays.get(2 * rank + 1).tail.bytes();
    }

    String jobId() {
        return jobId;
    }

    List<Long> pids() {
        return processes.stream().map(Process::pid).toList();
    }

    /** The pids of the ranks that still run, by rank. */
    Map<Integer, Long> living() {
        Map<Integer, Long> living = new HashMap<>();
        for (int rank = 0; rank < processes.size(); rank++) {
            if (processes.get(rank).isAlive())
                living.put(rank, processes.get(rank).pid());
        }
        return living;
    }

    void send(Signal signal) {
        noteOffspring();
        for (Process process : processes) signal.sendTo(process.toHandle());
    }

    /** A look reads every process of the host, so looks are spaced out to take a hundredth of one core. */
    void noteOffspringIfDue() {
        long start = System.nanoTime();
        if (start - nextLook < 0) return;
        noteOffspring();
        nextLook = start + 100 * (System.nanoTime() - start);
    }

    /** Remembers the ranks' subprocesses, which can no longer be told from strangers once their parent has died. */
    private void noteOffspring() {
        offspring.removeIf(process -> !process.isAlive());
        Set<Long> pids = Set.copyOf(pids());
        for (ProcessHandle process : ProcessHandle.current().descendants().toList()) {
            if (!pids.contains(process.pid()) && descendsFrom(process, pids)) offspring.add(process);
        }
    }

    private static boolean descendsFrom(ProcessHandle process, Set<Long> ancestors) {
        Optional<ProcessHandle> parent = process.parent();
        return parent.isPresent() && (ancestors.contains(parent.get().pid()) || descendsFrom(parent.get(), ancestors));
    }

    @Override
    public void close() throws IOException {
        watchdog.close();
        Descendants.kill(offspring.stream()
                .flatMap(process -> Stream.concat(process.descendants(), Stream.of(process)))
                .toList());
        for (Process process : processes) process.onExit().join();
    }
}
