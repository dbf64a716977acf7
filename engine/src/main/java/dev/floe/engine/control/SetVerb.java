package dev.floe.engine.control;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Resolved;
import dev.floe.engine.variable.Source;
import java.util.List;

/** Takes a variable's name and new value. Replies with its proper name, its previous value and its value. */
public final class SetVerb implements ControlSocket.Handler {
    public static final String NAME = "set";

    SetVerb() {}

    @Override
    public List<String> handle(List<String> arguments) {
        if (arguments.size() != 2) throw new FloeException("'set' takes a name and a value.");
        Resolved before = Registry.global().get(arguments.get(0));
        Resolved after = Registry.global().set(before.name(), arguments.get(1), Source.RUNTIME);
        return List.of(after.name(), before.text(), after.text());
    }
}
