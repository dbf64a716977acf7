package dev.floe.engine.bootstrap;

import dev.floe.engine.spi.Component;
import dev.floe.engine.spi.UnavailableException;
import org.jspecify.annotations.Nullable;

/** A kind of launcher. The link to it is made once, since PMI and PMIx cannot be started again after they end. */
final class LauncherComponent implements Component {
    /** Reaches a launcher, or says why there is none of this kind. */
    interface Connector {
        Launcher connect(Environment environment) throws UnavailableException;
    }

    private final String name;
    private final int priority;
    private final Connector connector;
    private @Nullable Launcher launcher;

    LauncherComponent(String name, int priority, Connector connector) {
        this.name = name;
        this.priority = priority;
        this.connector = connector;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public int priority() {
        return priority;
    }

    synchronized Launcher connect() throws UnavailableException {
        if (launcher == null) launcher = connector.connect(new Environment(System.getenv()));
        return launcher;
    }
}
