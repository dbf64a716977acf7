package dev.floe.engine.memory.guard;

import dev.floe.engine.variable.Scope;
import dev.floe.engine.variable.Variable;

/** The settings of the guards and the leak check. */
public final class GuardVariables {
    public static final Variable<GuardMode> GUARD = Variable.choice("memory_guard", "off", GuardMode.class)
            .level(2)
            .help("Checks on pools and allocated buffers. canary adds red zones and poisons released memory;"
                    + " paranoid adds quarantine, guard pages and the stack of each acquire and release.")
            .declare();

    public static final Variable<LeakReport.Policy> LEAKS = Variable.choice(
                    "memory_leaks", "warn", LeakReport.Policy.class)
            .level(2)
            .scope(Scope.LOCAL)
            .help(
                    "What a close does about leaked requests, pool elements and regions. strict fails the run. A worker that is opened under strict"
                            + " also tracks the requests that are done at once, which slows small messages.")
            .declare();

    public static final Variable<Boolean> LEAKS_BUFFERS = Variable.flag("memory_leaks_buffers", "false")
            .level(2)
            .help("Whether a buffer that is left for the close to free counts as a leak.")
            .declare();

    public static final Variable<Long> QUARANTINE = Variable.size("memory_guard_quarantine", "16m")
            .level(5)
            .help("How much released memory of each pool and worker the paranoid guard keeps from reuse.")
            .declare();

    private GuardVariables() {}
}
