package dev.floe.engine.variable;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** One variable's value in one registry, with the valid settings that compete for it. */
final class Cell<T> {
    final Variable<T> variable;
    private final List<Setting> highestFirst = new ArrayList<>();
    private volatile T value;
    private volatile boolean setAtRunTime;

    Cell(Variable<T> variable) {
        T parsed = variable.parse(variable.defaultText());
        if (parsed == null)
            throw new IllegalArgumentException("The default of " + variable + " must be " + variable.allowed());
        this.variable = variable;
        value = parsed;
        highestFirst.add(new Setting(variable.name(), variable.defaultText(), Source.DEFAULT, ""));
    }

    T value() {
        return value;
    }

    boolean isSetAtRunTime() {
        return setAtRunTime;
    }

    private void takeHighest() {
        Setting highest = highestFirst.getFirst();
        value = Objects.requireNonNull(variable.parse(highest.text()));
        setAtRunTime = highest.source() == Source.RUNTIME;
    }

    boolean accepts(Setting setting) {
        return variable.parse(setting.text()) != null;
    }

    /** Puts a setting above the others of its source. A bad one is left out: the registry reports it. */
    synchronized void add(Setting setting) {
        if (!accepts(setting)) return;
        int place = 0;
        while (highestFirst.get(place).source().compareTo(setting.source()) > 0) place++;
        highestFirst.add(place, setting);
        takeHighest();
    }

    /** Adds a setting in place of the last from its source, so that repeated writes take no more room. */
    synchronized void replace(Setting setting) {
        for (int i = 0; i < highestFirst.size(); i++) {
            if (highestFirst.get(i).source() == setting.source()) {
                highestFirst.remove(i);
                break;
            }
        }
        add(setting);
    }

    synchronized List<Setting> settings() {
        return List.copyOf(highestFirst);
    }

    /** Goes back to what {@link #settings} gave earlier. */
    synchronized void restore(List<Setting> settings) {
        highestFirst.clear();
        highestFirst.addAll(settings);
        takeHighest();
    }

    synchronized Resolved resolve() {
        List<Setting> settings = settings();
        Setting winner = settings.getFirst();
        String text = variable.type.show(winner.text().strip(), value);
        return new Resolved(variable, value, text, winner, settings.subList(1, settings.size()));
    }
}
