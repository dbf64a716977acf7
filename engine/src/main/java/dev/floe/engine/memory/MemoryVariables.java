package dev.floe.engine.memory;

import dev.floe.engine.variable.Scope;
import dev.floe.engine.variable.Variable;

/** The settings of buffers and registration caches. */
public final class MemoryVariables {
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
