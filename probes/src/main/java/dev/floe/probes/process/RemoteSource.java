package dev.floe.probes.process;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.Text;
import dev.floe.probes.model.Capture;
import java.util.ArrayList;
import java.util.List;

/** The state files of several hosts, read at the same time through a remote shell. */
public final class RemoteSource implements StateSource {
    private final List<String> names;
    private final RemoteShell shell;
    private final List<RemoteHost> hosts;

    public RemoteSource(List<String> names, RemoteShell shell) {
        this.names = List.copyOf(names);
        this.shell = shell;
        hosts = names.stream().map(name -> new RemoteHost(name, shell)).toList();
    }

    /** For commands that must run something more on a process's {@link ProcessState#host()}. */
    public RemoteShell shell() {
        return shell;
    }

    @Override
    public Capture read() {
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
