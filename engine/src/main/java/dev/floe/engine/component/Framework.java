package dev.floe.engine.component;

import dev.floe.engine.api.ConfigurationException;
import dev.floe.engine.schema.ComponentSchema.State;
import dev.floe.engine.spi.Component;
import dev.floe.engine.spi.UnavailableException;
import dev.floe.engine.text.Text;
import dev.floe.engine.variable.Handle;
import dev.floe.engine.variable.Listeners;
import dev.floe.engine.variable.Names;
import dev.floe.engine.variable.Overrides;
import dev.floe.engine.variable.Resolved;
import dev.floe.engine.variable.Selection;
import dev.floe.engine.variable.Variable;
import java.util.ArrayList;
import java.util.List;

/**
 * The components that can do one job, and what became of each. A process may have several frameworks of one name, one
 * for each worker. A closed framework can be opened again. Safe on any thread.
 */
public final class Framework<C extends Component> implements AutoCloseable {
    private static final Listeners<Listener> LISTENERS = new Listeners<>();

    /** Brings one component into use. */
    public interface Opener<C, T> {
        T open(C component) throws UnavailableException;
    }

    /** Hears of each step in the life of every component, on the thread that made it. */
    public interface Listener {
        void changed(ComponentStatus status);
    }

    private final String name;
    private final Variable<Selection> selection;
    private final Overrides variables;
    private final List<Member> highestFirst = new ArrayList<>();
    private final CloseStack opened = new CloseStack();
    private boolean isOpen;

    public Framework(String name, Variable<Selection> selection) {
        this(name, selection, Overrides.NONE);
    }

    /** For the framework of a worker, which may have a selection of its own. */
    public Framework(String name, Variable<Selection> selection, Overrides variables) {
        this.variables = variables;
        this.name = name;
        this.selection = selection;
    }

    /** Subscribes to all frameworks of the process. */
    public static Handle listen(Listener listener) {
        return LISTENERS.add(listener);
    }

    /** Adds a component. Of two with the same priority, the one registered first is tried first. */
    public synchronized void register(C component) {
        int place = 0;
        for (Member member : highestFirst) {
            if (member.component.name().equalsIgnoreCase(component.name())) {
                throw new ConfigurationException("Two " + name + " components are named " + component.name() + ": "
                        + member.component.getClass().getName() + " and "
                        + component.getClass().getName() + ". Rename one, or take it off the class path.");
            }
            if (member.component.priority() >= component.priority()) place++;
        }
        highestFirst.add(place, new Member(component));
    }

    /**
     * Gives the components that the selection variable allows, highest priority first.
     *
     * @throws ConfigurationException when the variable names a component that does not exist
     */
    public synchronized List<C> select() {
        List<C> selected = new ArrayList<>();
        for (Member member : selectMembers()) selected.add(member.component);
        return selected;
    }

    /**
     * Opens the selected components, highest priority first, and gives those that are available. Any failure other than
     * {@link UnavailableException} closes what was opened, and is thrown.
     */
    public synchronized <T extends AutoCloseable> List<T> open(Opener<C, T> opener) {
        if (isOpen) throw new IllegalStateException("The " + name + " framework is already open");
        List<T> instances = new ArrayList<>();
        for (Member member : selectMembers()) {
            try {
                T instance = opener.open(member.component);
                opened.push(() -> member.close(instance));
                instances.add(instance);
                member.become(State.OPEN, "");
            } catch (UnavailableException e) {
                member.become(State.REJECTED, describe(e));
            } catch (RuntimeException | Error e) {
                member.become(State.FAILED, describe(e));
                opened.closeAfter(e);
                throw e;
            }
        }
        isOpen = true;
        return instances;
    }

    /** Gives every component's status, highest priority first. */
    public synchronized List<ComponentStatus> statuses() {
        List<ComponentStatus> statuses = new ArrayList<>();
        for (Member member : highestFirst) statuses.add(member.status);
        return statuses;
    }

    /** Closes the open components in the reverse of their opening. */
    @Override
    public synchronized void close() {
        isOpen = false;
        opened.close();
    }

    private List<Member> selectMembers() {
        Selection wanted = variables.get(selection);
        requireKnown(wanted);
        List<Member> selected = new ArrayList<>();
        for (Member member : highestFirst) {
            boolean allowed = wanted.allows(member.component.name());
            if (allowed) selected.add(member);
            if (!isOpen)
                member.become(allowed ? State.SELECTED : State.EXCLUDED, allowed ? "" : "left out by " + setting());
        }
        return selected;
    }

    /** A misspelt exclusion is as bad as a misspelt inclusion: the component that it meant would be used. */
    private void requireKnown(Selection wanted) {
        List<String> names = new ArrayList<>();
        for (Member member : highestFirst) names.add(member.component.name());
        Selection known = new Selection(true, names);
        for (String listed : wanted.names()) {
            if (known.allows(listed)) continue;
            String suggestion = Names.suggestion(listed, names);
            // Excluding a plug-in that this host lacks is no mistake.
            if (!wanted.isInclude() && suggestion.isEmpty()) continue;
            throw new ConfigurationException("There is no " + name + " component '" + Text.printable(listed) + "', in "
                    + setting() + ". The components are " + String.join(", ", names) + "." + suggestion);
        }
    }

    private String setting() {
        Resolved resolved = variables.resolved(selection);
        return Text.printable(resolved.name() + "=" + resolved.text() + " [from " + resolved.origin() + "]");
    }

    private static String describe(Throwable failure) {
        String message = failure.getMessage();
        return message != null ? message : failure.toString();
    }

    private final class Member {
        final C component;
        ComponentStatus status;

        Member(C component) {
            this.component = component;
            status = new ComponentStatus(name, component.name(), component.priority(), State.REGISTERED, "");
            announce(State.REGISTERED);
        }

        void become(State state, String reason) {
            if (status.state() == state && status.reason().equals(reason)) return;
            State from = status.state();
            status = new ComponentStatus(name, status.name(), status.priority(), state, reason);
            announce(from);
        }

        private void announce(State from) {
            ComponentRows.record(from, status);
            for (Listener listener : LISTENERS) listener.changed(status);
        }

        void close(AutoCloseable instance) throws Exception {
            try {
                instance.close();
            } catch (Exception | Error e) {
                become(State.FAILED, "while closing: " + describe(e));
                throw e;
            }
            become(State.CLOSED, "");
        }
    }
}
