package dev.floe.engine.protocol;

import dev.floe.engine.variable.Scope;
import dev.floe.engine.variable.Variable;
import java.time.Duration;

/** The settings of protocols and of waiting. */
public final class ProtocolVariables {
    public static final Variable<Long> EAGER_LIMIT = Variable.size("protocol_eager_limit", "64k")
            .range("0", "inf")
            .level(4)
            .scope(Scope.LOCAL)
            .synonym("protocol_rendezvous_threshold")
            .perWorker()
            .help(
                    "The largest message that is sent at once, as far as the transport's frames allow. A larger one waits"
                            + " for its receive, and is never buffered. On shm, so does one of over 16 KiB from memory that allocate gave, which is then copied only once.")
            .declare();

    public static final Variable<Long> UNEXPECTED_BUDGET = Variable.size("protocol_tag_unexpected_budget", "16m")
            .range("0", "inf")
            .level(4)
            .perWorker()
            .help("How many bytes of messages without a receive this process takes from each peer, counting "
                    + "320 more for each message. Past that, the peer's sends wait for their receives.")
            .declare();

    public static final Variable<Long> DEPARTED_BUDGET = Variable.size("protocol_tag_departed_budget", "256m")
            .range("0", "inf")
            .level(4)
            .scope(Scope.LOCAL)
            .perWorker()
            .help("How many bytes a worker keeps for clients that have gone and whose messages it has not received,"
                    + " counting 4 KiB and its unread stream for each client. Past that, its listeners reject callers.")
            .declare();

    public static final Variable<Long> SEND_WATERMARK = Variable.size("protocol_send_watermark", "1m")
            .range("1", "inf")
            .level(4)
            .perWorker()
            .help(
                    "How many bytes of unfinished sends make an endpoint say that it is not writable, counting 320 more for"
                            + " each send. It is writable again at half of that. No send is refused.")
            .declare();

    public static final Variable<Duration> SPIN_TIME = Variable.time("worker_spin_time", "50us")
            .level(5)
            .scope(Scope.LOCAL)
            .perWorker()
            .help("How long a wait spins before it yields the CPU. A worker that finds its CPU shared spins less."
                    + " inf never yields or sleeps.")
            .declare();

    public static final Variable<Duration> YIELD_TIME = Variable.time("worker_yield_time", "1ms")
            .level(5)
            .scope(Scope.LOCAL)
            .perWorker()
            .help("How long a wait yields the CPU between polls before it sleeps.")
            .declare();

    public static final Variable<Duration> STALL_TIME = Variable.time("worker_stall_time", "100ms")
            .level(6)
            .scope(Scope.LOCAL)
            .perWorker()
            .help("How long a wait lasts before its call site is captured and tools see it as stalled.")
            .declare();

    public static final Variable<Boolean> STRICT = Variable.flag("worker_strict", "false")
            .level(3)
            .perWorker()
            .help(
                    "Refuse misuse that may work by luck: any blocking call in a handler or callback, and any call of a job or"
                            + " worker that is not thread-safe from another thread than its opener. Floe.newWorker() turns it on.")
            .declare();

    private ProtocolVariables() {}
}
