package dev.floe.engine.state;

import dev.floe.engine.variable.Variable;
import java.time.Duration;

/** The state file's settings. */
public final class StateVariables {
    public static final Variable<Long> QUEUE_ROWS = Variable.integer("state_queue_rows", "8192")
            .range(1, 1 << 22)
            .level(5)
            .help("How many pending requests and unexpected messages the state file lists. Further ones are counted.")
            .declare();

    public static final Variable<Duration> KEEP_TIME = Variable.time("state_keep_time", "24h")
            .level(4)
            .help("How long the state file of a dead process stays before a new process prunes it.")
            .declare();

    public static final Variable<Long> KEEP_COUNT = Variable.integer("state_keep_count", "1024")
            .range(0, Integer.MAX_VALUE)
            .level(4)
            .help("How many state files of dead processes stay. A new process prunes the older ones.")
            .declare();

    private StateVariables() {}
}
