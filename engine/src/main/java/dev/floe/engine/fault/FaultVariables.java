package dev.floe.engine.fault;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.variable.Scope;
import dev.floe.engine.variable.Variable;
import java.time.Duration;
import java.util.List;

/** The variables of fault handling and fault injection. */
public final class FaultVariables {
    public static final Variable<List<Action>> ACTION = Variable.choices("fault_action", "backtrace", Action.class)
            .level(1)
            .scope(Scope.LOCAL)
            .help("What a process does at a fault: print the report (backtrace), save the job's state (snapshot), wait"
                    + " for 'floe attach' (freeze), or open a debugger on its terminal (debug).")
            .declare();

    public static final Variable<Duration> FREEZE_TIMEOUT = Variable.time("fault_freeze_timeout", "inf")
            .level(2)
            .scope(Scope.LOCAL)
            .help("How long a frozen process waits before the fault takes its normal course.")
            .declare();

    static final Variable<List<RequestException.Kind>> ON_REQUEST = Variable.choices(
                    "fault_on_request", "none", RequestException.Kind.class)
            .level(2)
            .scope(Scope.LOCAL)
            .help("The kinds of failed request that count as a fault, in the call that reports them.")
            .declare();

    static final Variable<Duration> ON_WAIT = Variable.time("fault_on_wait", "inf")
            .range("1ms", "inf")
            .level(2)
            .scope(Scope.LOCAL)
            .help("A wait that lasts longer than this counts as a fault. The wait goes on afterwards.")
            .declare();

    public static final Variable<Boolean> EXIT = Variable.flag("fault_exit", "true")
            .level(3)
            .scope(Scope.LOCAL)
            .help("Whether an uncaught exception in any thread ends a rank, so that its peers do not wait for ever.")
            .declare();

    static final Variable<List<Injection.Point>> INJECT = Variable.choices(
                    "fault_inject", "none", Injection.Point.class)
            .level(7)
            .help("The points at which the engine makes failures on purpose. Read once, when the process starts.")
            .declare();

    static final Variable<Long> INJECT_ONE_IN = Variable.integer("fault_inject_one_in", "10")
            .range(1, Integer.MAX_VALUE)
            .level(7)
            .scope(Scope.LOCAL)
            .help("A chosen point fails on one pass in this many, at random. 1 means always.")
            .declare();

    static final Variable<Long> INJECT_AFTER = Variable.integer("fault_inject_after", "0")
            .range(0, Long.MAX_VALUE)
            .level(7)
            .scope(Scope.LOCAL)
            .help("How many passes of each chosen point succeed before it starts to fail.")
            .declare();

    static final Variable<Long> INJECT_SEED = Variable.integer("fault_inject_seed", "1")
            .range(0, Long.MAX_VALUE)
            .level(7)
            .help("The same seed makes the same passes of a point fail.")
            .declare();

    static final Variable<Duration> INJECT_DELAY = Variable.time("fault_inject_delay", "1ms")
            .range("0s", "1min")
            .level(7)
            .scope(Scope.LOCAL)
            .help("How long the 'delay' point holds its thread.")
            .declare();

    private FaultVariables() {}
}
