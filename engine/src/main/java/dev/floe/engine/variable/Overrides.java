package dev.floe.engine.variable;

import dev.floe.engine.api.ConfigurationException;
import dev.floe.engine.spi.TransportContext;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values that one worker has in place of the process's. Only a run-time {@code set} ranks higher. Immutable. */
public final class Overrides {
    public static final Overrides NONE = new Overrides(Map.of());

    private final Map<Variable<?>, Resolved> own;

    /** A worker, as its built-in transports see it. */
    public interface Holder {
        Overrides variables();
    }

    private Overrides(Map<Variable<?>, Resolved> own) {
        this.own = own;
    }

    /** Those of the worker that opens a transport. */
    public static Overrides of(TransportContext context) {
        return context instanceof Holder worker ? worker.variables() : NONE;
    }

    /**
     * Gives these and one more.
     *
     * @throws ConfigurationException if the name is unknown, the value is bad, or the variable is not for one worker
     */
    public Overrides with(String name, String text) {
        Resolved added = Registry.global().resolveForWorker(name, text);
        Map<Variable<?>, Resolved> more = new HashMap<>(own);
        more.put(added.variable(), added);
        return new Overrides(more);
    }

    /** The value that is in force for the worker. */
    @SuppressWarnings("unchecked") // The variable itself has parsed the value.
    public <T> T get(Variable<T> variable) {
        Resolved value = inForce(variable);
        return value == null ? variable.get() : (T) value.value();
    }

    /** Like {@link #get}, with the value's text and origin. */
    public Resolved resolved(Variable<?> variable) {
        Resolved value = inForce(variable);
        return value == null ? variable.resolved() : value;
    }

    /** The worker's own value, unless it has none or a run-time {@code set} shadows it. */
    public @Nullable Resolved inForce(Variable<?> variable) {
        return variable.isSetAtRunTime() ? null : own.get(variable);
    }

    public Collection<Variable<?>> variables() {
        return own.keySet();
    }
}
