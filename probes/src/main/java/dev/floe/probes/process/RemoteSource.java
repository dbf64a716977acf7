package dev.floe.probes.process;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.Gap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The state files of several hosts, read at the same time through a remote shell. */
public final class RemoteSource implements StateSource {
    private static final Duration TIME_FOR_DEBUGGERS = Duration.ofMinutes(1);

    private final List<String> names;
    private final RemoteShell shell;
    private final List<RemoteHost> hosts;

    public RemoteSource(List<String> names, RemoteShell shell) {
        this.names = List.copyOf(names);
        this.shell = shell;
        hosts = names.stream().map(name -> new RemoteHost(name, shell)).toList();
    }

    @Override
    public Capture read(Detail detail, String jobId) {
        return switch (detail) {
            case ACTIVITY, LOAD, FULL -> readAll();
            case VARIABLES -> readOnce("--serve-variables=" + jobId);
            case STACKS -> readOnce("--serve-stacks=" + jobId);
        };
    }

    private Capture readAll() {
        hosts.forEach(RemoteHost::ask);
        long deadline = System.nanoTime() + shell.timeout().toNanos();
        List<Capture> captures = new ArrayList<>();
        try {
            for (RemoteHost host : hosts) captures.add(host.answer(deadline));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new FloeException("interrupted while waiting for the hosts", e);
        }
        return Capture.merge(captures);
    }

    private Capture readOnce(String option) {
        List<Gap> silent = readAll().gaps().stream().filter(Gap::isWholeHost).toList();
        List<String> answering = new ArrayList<>(names);
        silent.forEach(gap -> answering.remove(gap.host()));
        List<String> options =
                Stream.concat(shell.options().stream(), Stream.of(option)).toList();
        RemoteShell patient = new RemoteShell(
                shell.shell(), shell.floe(), options, shell.timeout().plus(TIME_FOR_DEBUGGERS));
        try (RemoteSource once = new RemoteSource(answering, patient)) {
            return Capture.merge(List.of(once.read(), new Capture(List.of(), silent)));
        }
    }

    @Override
    public boolean isLive() {
        return true;
    }

    @Override
    public String place() {
        return "on " + (names.size() > 4 ? Text.count(names.size(), "host") : String.join(", ", names));
    }

    @Override
    public void close() {
        hosts.forEach(RemoteHost::close);
    }
}
