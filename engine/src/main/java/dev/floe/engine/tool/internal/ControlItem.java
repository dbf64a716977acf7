package dev.floe.engine.tool.internal;

import dev.floe.engine.os.CallSite;
import dev.floe.engine.tool.ControlVariable;
import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Scope;
import dev.floe.engine.variable.Setting;
import dev.floe.engine.variable.Source;
import dev.floe.engine.variable.Variable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A variable of the process's registry, whose order of declaration gives the indices. */
final class ControlItem extends Item implements ControlVariable {
    private final Variable<?> variable;

    private ControlItem(Lifetime tools, int index, Variable<?> variable) {
        super(tools, index, variable.name());
        this.variable = variable;
    }

    static List<ControlVariable> all(Lifetime tools) {
        List<ControlVariable> all = new ArrayList<>();
        for (Variable<?> variable : Registry.global().variables())
            all.add(new ControlItem(tools, all.size(), variable));
        return List.copyOf(all);
    }

    @Override
    public String help() {
        return variable.help();
    }

    @Override
    public int level() {
        return variable.level();
    }

    @Override
    public String type() {
        return variable.typeName();
    }

    @Override
    public String allowed() {
        return variable.allowed();
    }

    @Override
    public List<String> allowedWords() {
        return variable.allowedWords();
    }

    @Override
    public String defaultValue() {
        return variable.defaultText();
    }

    @Override
    public boolean isWritableAtRunTime() {
        return variable.scope() == Scope.LOCAL;
    }

    @Override
    public String read() {
        requireValid();
        return lastValue();
    }

    @Override
    public long readLong() {
        requireValid();
        return switch (variable.get()) {
            case Long number -> number;
            case Duration time -> time.toNanos();
            case Boolean flag -> flag ? 1 : 0;
            default -> throw new UnsupportedOperationException(name() + " is a " + type() + ". Use read().");
        };
    }

    @Override
    public String lastValue() {
        return variable.resolved().text();
    }

    @Override
    public String origin() {
        return variable.resolved().origin();
    }

    @Override
    public void write(String value) {
        requireValid();
        String site = CallSite.capture().location();
        Registry.global().set(new Setting(name(), value, Source.RUNTIME, site));
    }
}
