package dev.floe.cli.launch;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jline.utils.Signals;

/** Takes the signals that are meant for a job, and gives them back afterwards, since the shell goes on. */
final class SignalForwarding implements AutoCloseable {
    private final Map<Signal, Object> formerHandlers = new EnumMap<>(Signal.class);

    SignalForwarding(List<Signal> signals, Consumer<Signal> receiver) {
        for (Signal signal : signals) {
            formerHandlers.put(signal, Signals.register(signal.name(), () -> receiver.accept(signal)));
        }
    }

    @Override
    public void close() {
        formerHandlers.forEach((signal, handler) -> Signals.unregister(signal.name(), handler));
    }
}
