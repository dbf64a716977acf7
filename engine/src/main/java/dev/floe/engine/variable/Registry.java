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

    private record Entry(Variable<?> variable, Cell<?> cell) {
        Resolved resolve() {
            return cell.resolve(variable);
        }
    }

    private final Settings settings;
    private final List<Entry> entries = new ArrayList<>();
    private final Map<String, Entry> byName = new HashMap<>();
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
            if (!variable.equals(strict)) copy.add(variable, variable.newCell());
        }
        return copy;
    }

    void add(Variable<?> variable, Cell<?> cell) {
        List<String> names = new ArrayList<>(variable.synonyms());
        names.add(variable.name());
        synchronized (this) {
            for (String name : names) {
                if (byName.containsKey(key(name))) throw new IllegalArgumentException(name + " is declared twice");
            }
            Entry entry = new Entry(variable, cell);
            entries.add(entry);
            for (String name : names) byName.put(key(name), entry);
            for (Setting setting : settings.settings()) {
                if (names.contains(key(setting.name()))) cell.add(setting);
            }
        }
        for (Listener listener : listeners) listener.declared(variable);
    }

    /** Gives the variables in the order of their declaration, which only ever grows at its end. */
    public synchronized List<Variable<?>> variables() {
        List<Variable<?>> variables = new ArrayList<>();
        for (Entry entry : entries) variables.add(entry.variable());
        return variables;
    }

    /** Gives every variable's value, origin and shadowed values, in the order of declaration. */
    public synchronized List<Resolved> list() {
        List<Resolved> all = new ArrayList<>();
        for (Entry entry : entries) all.add(entry.resolve());
        return all;
    }

    /** Finds a variable by any of its names, in any case. */
    public synchronized Optional<Resolved> find(String name) {
        Entry entry = byName.get(key(name));
        return entry == null ? Optional.empty() : Optional.of(entry.resolve());
    }

    /** Like {@link #find}, but an unknown name is a {@link ConfigurationException} that suggests the nearest. */
    public Resolved get(String name) {
        return entry(name).resolve();
    }

    /** Checks every setting, shadowed ones too: they would bite as soon as the setting above them is gone. */
    public synchronized Findings check() {
        List<String> errors = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        for (String problem : settings.problems()) errors.add(Text.printable(problem));
        for (Setting setting : settings.settings()) {
            Entry entry = byName.get(key(setting.name()));
            if (entry == null) {
                warnings.add("Unknown variable " + quoted(setting.name()) + from(setting) + "."
                        + suggestion(setting.name()));
                continue;
            }
            Variable<?> variable = entry.variable();
            if (!entry.cell().accepts(setting.text())) errors.add(badValue(variable, setting));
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

    public boolean isWritable(Variable<?> variable) {
        return variable.scope() == Scope.LOCAL || !holds.iterator().hasNext();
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
        Entry entry = entry(setting.name());
        Resolved before;
        Resolved after;
        synchronized (this) {
            if (!isWritable(entry.variable())) throw new ConfigurationException(fixed(entry.variable()));
            requireValid(entry, setting);
            before = entry.resolve();
            entry.cell().replace(setting);
            after = entry.resolve();
        }
        announce(entry, before, after);
        return after;
    }

    /** Checks a setting for one worker, and gives what it comes to. The registry stays as it is. */
    Resolved resolveForWorker(String name, String text) {
        Entry entry = entry(name);
        Variable<?> variable = entry.variable();
        if (!variable.isPerWorker()) {
            throw new ConfigurationException(variable.name() + " cannot be set for one worker, because it governs the"
                    + " whole process or its job. Set it for the process, with -Dfloe.mca." + variable.name()
                    + "=VALUE.");
        }
        Setting setting = new Setting(name, text, Source.API, "one worker");
        requireValid(entry, setting);
        return variable.resolve(setting);
    }

    /** Forces a value, whatever the scope, until the handle is closed; that also undoes any set made meanwhile. */
    public Handle override(String name, String text) {
        Entry entry = entry(name);
        Setting setting = new Setting(name, text, Source.RUNTIME, "override");
        requireValid(entry, setting);
        Resolved before = entry.resolve();
        List<Setting> earlier = entry.cell().settings();
        entry.cell().add(setting);
        announce(entry, before, entry.resolve());
        return new Handle() {
            private boolean closed;

            @Override
            public void close() {
                if (closed) return;
                closed = true;
                Resolved overridden = entry.resolve();
                entry.cell().restore(earlier);
                announce(entry, overridden, entry.resolve());
            }
        };
    }

    public Handle listen(Listener listener) {
        return listeners.add(listener);
    }

    private void announce(Entry entry, Resolved before, Resolved after) {
        for (Listener listener : listeners) listener.changed(before, after);
        if (before.value().equals(after.value())) return;
        for (Runnable action : entry.cell().actions()) action.run();
    }

    private synchronized Entry entry(String name) {
        Entry entry = byName.get(key(name));
        if (entry == null)
            throw new ConfigurationException("Unknown variable " + quoted(name) + "." + suggestion(name));
        return entry;
    }

    private String suggestion(String name) {
        List<String> names = new ArrayList<>();
        for (Entry entry : entries) names.add(entry.variable().name());
        String suggestion = Names.suggestion(name, names);
        return suggestion.isEmpty() ? " `floe info -c` lists the variables." : suggestion;
    }

    private static void requireValid(Entry entry, Setting setting) {
        if (!entry.cell().accepts(setting.text()))
            throw new ConfigurationException(badValue(entry.variable(), setting));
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
