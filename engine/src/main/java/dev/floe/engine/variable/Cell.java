package dev.floe.engine.variable;

import java.util.ArrayList;
import java.util.List;

/** One variable's value in one registry, with the valid settings that compete for it. */
final class Cell<T> {
    private record Candidate<T>(Setting setting, T value) {}

    private final ValueType<T> type;
    private final List<Candidate<T>> highestFirst = new ArrayList<>();
    private final Listeners<Runnable> actions = new Listeners<>();
    private volatile T value;
    private volatile boolean setAtRunTime;

    Cell(String name, ValueType<T> type, String defaultText) {
        T parsed = type.parse(defaultText);
        if (parsed == null) throw new IllegalArgumentException("The default of " + name + " must be " + type.allowed());
        this.type = type;
        value = parsed;
        highestFirst.add(new Candidate<>(new Setting(name, defaultText, Source.DEFAULT, ""), parsed));
    }

    T value() {
        return value;
    }

    boolean isSetAtRunTime() {
        return setAtRunTime;
    }

    private void takeHighest() {
        value = highestFirst.getFirst().value();
        setAtRunTime = highestFirst.getFirst().setting().source() == Source.RUNTIME;
    }

    Listeners<Runnable> actions() {
        return actions;
    }

    boolean accepts(String text) {
        return type.parse(text.strip()) != null;
    }

    /** Puts a setting above the others of its source. A bad one is left out: the registry reports it. */
    synchronized void add(Setting setting) {
        T parsed = type.parse(setting.text().strip());
        if (parsed == null) return;
        int place = 0;
        while (highestFirst.get(place).setting().source().compareTo(setting.source()) > 0) place++;
        highestFirst.add(place, new Candidate<>(setting, parsed));
        takeHighest();
    }

    /** Adds a setting in place of the last from its source, so that repeated writes take no more room. */
    synchronized void replace(Setting setting) {
        for (int i = 0; i < highestFirst.size(); i++) {
            if (highestFirst.get(i).setting().source() == setting.source()) {
                highestFirst.remove(i);
                break;
            }
        }
        add(setting);
    }

    synchronized List<Setting> settings() {
        List<Setting> settings = new ArrayList<>();
        for (Candidate<T> candidate : highestFirst) settings.add(candidate.setting());
        return List.copyOf(settings);
    }

    /** Goes back to what {@link #settings} gave earlier. */
    synchronized void restore(List<Setting> settings) {
        highestFirst.clear();
        for (Setting setting : settings) {
            T parsed = type.parse(setting.text().strip());
            if (parsed != null) highestFirst.add(new Candidate<>(setting, parsed));
        }
        takeHighest();
    }

    synchronized Resolved resolve(Variable<?> variable) {
        List<Setting> settings = settings();
        Setting winner = settings.getFirst();
        String text = type.show(winner.text().strip(), value);
        return new Resolved(variable, value, text, winner, settings.subList(1, settings.size()));
    }
}
