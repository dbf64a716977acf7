package dev.floe.engine.control;

import dev.floe.engine.fault.report.ThreadDump;
import java.util.List;

/** Replies with every thread's stack. */
public final class StacksVerb implements ControlSocket.Handler {
    public static final String NAME = "stacks";

    private StacksVerb() {}

    /** Serves the verb for the rest of the process's life. */
    public static void register() {
        ControlSocket.register(NAME, new StacksVerb());
    }

    @Override
    public List<String> handle(List<String> arguments) {
        return List.of(ThreadDump.take());
    }
}
