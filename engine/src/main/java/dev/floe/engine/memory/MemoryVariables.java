package dev.floe.engine.memory;

import dev.floe.engine.variable.Scope;
import dev.floe.engine.variable.Variable;

/** The settings of guards, buffers and registration caches. */
public final class MemoryVariables {
    public static final Variable<Guard> GUARD = Variable.choice("memory_guard", "off", Guard.class)
            .level(2)
            .help("Checks on pools and allocated buffers. canary adds red zones and poisons released memory;"
                    + " paranoid adds quarantine, guard pages and the stack of each acquire and release.")
            .declare();

    public static final Variable<Leaks.Policy> LEAKS = Variable.choice("memory_leaks", "warn", Leaks.Policy.class)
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

    public static final Variable<Boolean> SHARE = Variable.flag("memory_share", "true")
            .level(5)
            .help("Whether peers on this host may map allocated buffers, to reach registered regions directly.")
            .declare();

    public static final Variable<Long> CACHE_MAX_REGIONS = Variable.integer("memory_cache_max_regions", "1024")
            .range(0, Integer.MAX_VALUE)
            .level(4)
            .scope(Scope.LOCAL)
            .help("How many regions a registration cache holds before it evicts unused ones.")
            .declare();

    public static final Variable<Long> CACHE_MAX_BYTES = Variable.size("memory_cache_max_bytes", "1g")
            .level(4)
            .scope(Scope.LOCAL)
            .help("How many bytes a registration cache holds before it evicts unused regions.")
            .declare();

    private MemoryVariables() {}
}
