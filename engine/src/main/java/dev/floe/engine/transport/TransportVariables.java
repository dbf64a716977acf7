package dev.floe.engine.transport;

import dev.floe.engine.variable.Selection;
import dev.floe.engine.variable.Variable;

/** The settings that choose among transports. */
public final class TransportVariables {
    public static final Variable<Selection> SELECTION = Variable.selection("transport", "")
            .level(1)
            .perWorker()
            .help("The transports to use (shm,self) or to leave out (^tcp). A peer is reached by the one of the highest"
                    + " priority that connects. Empty allows all.")
            .declare();

    private TransportVariables() {}
}
