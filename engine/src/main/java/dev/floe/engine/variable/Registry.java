package dev.floe.engine.variable;

import dev.floe.engine.api.ConfigurationException;
import dev.floe.engine.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Owns the values of variables. Safe on any thread. Listeners are called with no lock held. */
public final class Registry {
    private static final int MAX_QUOTE_LENGTH = 80;
    private static final int MAX_ERRORS_SHOWN = 10;
    private static final Registry GLOBAL = new Registry(Settings.ofThisProcess());

    /** Hears of each variable that is declared or changed, on the thread that did it. */
    public interface Listener {
        void changed(Resolved before, Resolved after);

        default void declared(Variable<?> variable) {}
    }

    /** What is wrong with the settings: errors stop a job, warnings do so only in strict mode. */
    public record Findings(List<String> errors, List<String> warnings) {}

    private final Settings settings;
    private final List<Cell<?>> cells = new ArrayList<>();
    private final Map<String, Cell<?>> byName = new HashMap<>();
    private final Listeners<Listener> listeners = new Listeners<>();
    private final Listeners<Object> holds = new Listeners<>();
    private final Variable<Boolean> strict;

    /** Makes a registry that knows only its own variable, {@code mca_strict}. */
    public Registry(Settings settings) {
        this.settings = settings;
        strict = Variable.flag("mca_strict", "false")
                .level(2)
                .help("Treat a setting with an unknown name as an error, not as a warning.")
                .declareIn(this);
    }

    /** Gives the process's registry, which {@link Variable.Builder#declare} fills. */
    public static Registry global() {
        return GLOBAL;
    }

    /** Gives a separate registry of the variables declared so far, with their values under other settings. */
    public Registry with(Settings other) {
        Registry copy = new Registry(other);
        for (Variable<?> variable : variables()) {
            if (!variable.equals(strict)) copy.add(new Cell<>(variable));
        }
        return copy;
    }

    void add(Cell<?> cell) {
        Variable<?> variable = cell.variable;
        List<String> names = new ArrayList<>(variable.synonyms());
        names.add(variable.name());
        synchronized (this) {
            for (String name : names) {
                if (byName.containsKey(key(name))) throw new IllegalArgumentException(name + " is declared twice");
            }
            cells.add(cell);
            for (String name : names) byName.put(key(name), cell);
            for (Setting setting : settings.settings()) {
                if (names.contains(key(setting.name()))) cell.add(setting);
            }
        }
        for (Listener listener : listeners) listener.declared(variable);
    }

    /** Gives the variables in the order of their declaration, which only ever grows at its end. */
    public synchronized List<Variable<?>> variables() {
        List<Variable<?>> variables = new ArrayList<>();
        for (Cell<?> cell : cells) variables.add(cell.variable);
        return variables;
    }

    /** Gives every variable's value, origin and shadowed values, in the order of declaration. */
    public synchronized List<Resolved> list() {
        List<Resolved> all = new ArrayList<>();
        for (Cell<?> cell : cells) all.add(cell.resolve());
        return all;
    }

    /** Finds a variable by any of its names, in any case. */
    public synchronized Optional<Resolved> find(String name) {
        Cell<?> cell = byName.get(key(name));
        return cell == null ? Optional.empty() : Optional.of(cell.resolve());
    }

    /** Like {@link #find}, but an unknown name is a {@link ConfigurationException} that suggests the nearest. */
    public Resolved get(String name) {
        return cell(name).resolve();
    }

    /** A variable's value in this registry, which need not be the one that it was declared in. */
    @SuppressWarnings("unchecked") // The variable itself has parsed the value.
    public <T> T valueOf(Variable<T> variable) {
        return (T) cell(variable.name()).value();
    }

    /** Checks every setting, shadowed ones too: they would bite as soon as the setting above them is gone. */
    public synchronized Findings check() {
        List<String> errors = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        for (String problem : settings.problems()) errors.add(Text.printable(problem));
        for (Setting setting : settings.settings()) {
            Cell<?> cell = byName.get(key(setting.name()));
            if (cell == null) {
                warnings.add("Unknown variable " + quoted(setting.name()) + from(setting) + "."
                        + suggestion(setting.name()));
            } else if (!cell.accepts(setting)) {
                errors.add(badValue(cell.variable, setting));
            }
        }
        return new Findings(List.copyOf(errors), List.copyOf(warnings));
    }

    /**
     * Checks the settings once every variable is declared, and gives the warnings.
     *
     * @throws ConfigurationException for a bad value or file, and in strict mode for a warning
     */
    public List<String> validate() {
        Findings findings = check();
        List<String> errors = new ArrayList<>(findings.errors());
        if (strict.get()) {
            for (String warning : findings.warnings()) errors.add(warning + " (mca_strict makes this an error.)");
        }
        if (errors.isEmpty()) return findings.warnings();
        int shown = Math.min(errors.size(), MAX_ERRORS_SHOWN);
        String rest = shown < errors.size() ? "\n... and " + (errors.size() - shown) + " more." : "";
        throw new ConfigurationException(String.join("\n", errors.subList(0, shown)) + rest);
    }

    /** Fixes the read-only variables until the handle is closed. Each open job or worker has a hold. */
    public synchronized Handle hold() {
        return holds.add(new Object());
    }

    /**
     * Sets a value from {@link Source#API} or {@link Source#RUNTIME}, and gives the value now in force.
     *
     * @throws ConfigurationException when the name is unknown, the value is bad or the variable is fixed
     */
    public Resolved set(String name, String text, Source source) {
        return set(new Setting(name, text, source, ""));
    }

    /** Like {@link #set(String, String, Source)}, for a setting that says who made it. */
    public Resolved set(Setting setting) {
        if (setting.source().compareTo(Source.API) < 0) {
            throw new IllegalArgumentException("A running program cannot set a value from " + setting.origin());
        }
        Cell<?> cell = cell(setting.name());
        Resolved before;
        Resolved after;
        synchronized (this) {
            boolean isHeld = holds.iterator().hasNext();
            if (isHeld && cell.variable.scope() != Scope.LOCAL) throw new ConfigurationException(fixed(cell.variable));
            requireValid(cell, setting);
            before = cell.resolve();
            cell.replace(setting);
            after = cell.resolve();
        }
        announce(before, after);
        return after;
    }

    /** Checks a setting for one worker, and gives what it comes to. The registry stays as it is. */
    Resolved resolveForWorker(String name, String text) {
        Cell<?> cell = cell(name);
        Variable<?> variable = cell.variable;
        if (!variable.isPerWorker()) {
            throw new ConfigurationException(variable.name() + " cannot be set for one worker, because it governs the"
                    + " whole process or its job. Set it for the process, with -Dfloe.mca." + variable.name()
                    + "=VALUE.");
        }
        Setting setting = new Setting(name, text, Source.API, "one worker");
        requireValid(cell, setting);
        Cell<?> alone = new Cell<>(variable);
        alone.add(setting);
        return alone.resolve();
    }

    /** Forces a value, whatever the scope, until the handle is closed; that also undoes any set made meanwhile. */
    public Handle override(String name, String text) {
        Cell<?> cell = cell(name);
        Setting setting = new Setting(name, text, Source.RUNTIME, "override");
        requireValid(cell, setting);
        Resolved before = cell.resolve();
        List<Setting> earlier = cell.settings();
        cell.add(setting);
        announce(before, cell.resolve());
        return new Handle() {
            private boolean closed;

            @Override
            public void close() {
                if (closed) return;
                closed = true;
                Resolved overridden = cell.resolve();
                cell.restore(earlier);
                announce(overridden, cell.resolve());
            }
        };
    }

    public Handle listen(Listener listener) {
        return listeners.add(listener);
    }

    private void announce(Resolved before, Resolved after) {
        for (Listener listener : listeners) listener.changed(before, after);
    }

    private synchronized Cell<?> cell(String name) {
        Cell<?> cell = byName.get(key(name));
        if (cell == null) throw new ConfigurationException("Unknown variable " + quoted(name) + "." + suggestion(name));
        return cell;
    }

    private String suggestion(String name) {
        List<String> names = new ArrayList<>();
        for (Cell<?> cell : cells) names.add(cell.variable.name());
        String suggestion = Names.suggestion(name, names);
        return suggestion.isEmpty() ? " `floe info -c` lists the variables." : suggestion;
    }

    private static void requireValid(Cell<?> cell, Setting setting) {
        if (!cell.accepts(setting)) throw new ConfigurationException(badValue(cell.variable, setting));
    }

    private static String badValue(Variable<?> variable, Setting setting) {
        return "Bad value " + quoted(setting.text()) + " for " + variable.name() + from(setting) + ". It must be "
                + variable.allowed() + ".";
    }

    private static String fixed(Variable<?> variable) {
        return variable.name() + " is read-only while a job or a worker is open. Set it at start-up, with --mca "
                + variable.name() + " VALUE.";
    }

    private static String from(Setting setting) {
        return " [from " + Text.printable(setting.origin()) + "]";
    }

    static String quoted(String text) {
        String shown = text.length() > MAX_QUOTE_LENGTH ? text.substring(0, MAX_QUOTE_LENGTH) + "..." : text;
        return "'" + Text.printable(shown) + "'";
    }

    private static String key(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }
}
