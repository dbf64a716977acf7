package dev.floe.engine.bootstrap;

import dev.floe.engine.api.ConfigurationException;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.component.ComponentStatus;
import dev.floe.engine.component.Framework;
import dev.floe.engine.spi.Component;
import dev.floe.engine.spi.UnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * One stay of this process in its job, from joining to closing. A process that ends without closing it has failed, so
 * no shutdown hook may close it. Safe on any thread.
 */
public final class Bootstrap implements AutoCloseable {
    // Innermost first: floe run may itself run under one of the others.
    private static final List<LauncherComponent> COMPONENTS = List.of(
            new LauncherComponent("local", 90, LocalLauncher::connect),
            new LauncherComponent("pmi", 60, Pmi::connect),
            new LauncherComponent("pmix", 50, Pmix::connect),
            new LauncherComponent("single", 0, SingletonLauncher::connect));

    private static final Duration TIME_FOR_HOOKS = Duration.ofSeconds(5);
    private static final Object LOCK = new Object();
    private static int stays;
    private static int rounds;

    // Each link is made once, since PMI and PMIx cannot be started again after they end.
    private static final Map<String, Launcher> LINKS = new HashMap<>();

    /** Reaches a launcher, or says why there is none of this kind. */
    private interface Connector {
        Launcher connect(Environment environment) throws UnavailableException;
    }

    private record LauncherComponent(String name, int priority, Connector connector) implements Component {}

    private final Framework<LauncherComponent> framework;
    private final Launcher launcher;
    private boolean closed;

    private Bootstrap(Framework<LauncherComponent> framework, Launcher launcher) {
        this.framework = framework;
        this.launcher = launcher;
    }

    /** Finds the launcher. One that is evidently there but cannot be reached is an error. */
    public static Bootstrap detect() {
        Framework<LauncherComponent> framework = newFramework();
        List<Launcher> found = new ArrayList<>();
        framework.<AutoCloseable>open(component -> {
            if (!found.isEmpty()) throw new UnavailableException("a component of higher priority is in use");
            found.add(connect(component));
            return () -> {};
        });
        if (found.isEmpty()) throw noneWorks(framework);
        synchronized (LOCK) {
            found.getFirst().setJoined(true);
            stays++;
        }
        return new Bootstrap(framework, found.getFirst());
    }

    private static synchronized Launcher connect(LauncherComponent component) throws UnavailableException {
        Launcher launcher = LINKS.get(component.name());
        if (launcher == null) launcher = component.connector().connect(new Environment(System.getenv()));
        LINKS.put(component.name(), launcher);
        return launcher;
    }

    /** Lists the components without reaching for a launcher. */
    public static List<ComponentStatus> components() {
        Framework<LauncherComponent> framework = newFramework();
        framework.select();
        return framework.statuses();
    }

    private static Framework<LauncherComponent> newFramework() {
        Framework<LauncherComponent> framework = new Framework<>("bootstrap", BootstrapVariables.SELECTION);
        for (LauncherComponent component : COMPONENTS) framework.register(component);
        return framework;
    }

    private static ConfigurationException noneWorks(Framework<LauncherComponent> framework) {
        StringJoiner reasons = new StringJoiner("\n  ", "This process cannot learn its rank:\n  ", "");
        for (ComponentStatus status : framework.statuses()) reasons.add(status.name() + ": " + status.reason());
        return new ConfigurationException(reasons.toString());
    }

    public Placement placement() {
        return launcher.placement();
    }

    /** Whether it falls to this process to print warnings about settings, so that a job prints them once. */
    public boolean warnsForJob() {
        return placement().rank() == 0 && !(launcher instanceof LocalLauncher);
    }

    /** Gives every rank's value, by rank. All ranks must call it equally often. Other users cannot read the values. */
    public byte[][] exchange(byte[] mine) {
        int round;
        synchronized (LOCK) {
            if (closed) throw new FloeException("cannot exchange addresses: the job is closed");
            round = rounds++;
        }
        return launcher.exchange(round, mine.clone());
    }

    /** Ends this process and, through its launcher, the others. */
    public void abort(int status, String reason) {
        System.out.flush();
        System.err.flush();
        launcher.abort(status, reason);
        // Shutdown hooks write the recordings. But exit blocks inside a hook, and a hook may wait for this thread.
        Thread exit = Thread.ofPlatform().name("floe-abort").start(() -> System.exit(status));
        try {
            Thread.interrupted();
            exit.join(TIME_FOR_HOOKS);
        } catch (InterruptedException _) {
            // The process ends all the same.
        }
        Runtime.getRuntime().halt(status);
    }

    @Override
    public void close() {
        synchronized (LOCK) {
            if (closed) return;
            closed = true;
            if (--stays == 0) launcher.setJoined(false);
        }
        framework.close();
    }
}
