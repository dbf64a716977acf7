package dev.floe.engine.tool.internal;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.engine.tool.Category;
import dev.floe.engine.tool.ControlVariable;
import dev.floe.engine.tool.PerformanceVariable;
import dev.floe.engine.tool.Session;
import dev.floe.engine.tool.ToolItem;
import dev.floe.engine.tool.Tools;
import dev.floe.engine.variable.Names;
import dev.floe.engine.variable.Registry;
import java.util.List;

/** One counted opening. Openings that overlap share a lifetime, which the last of them ends. */
public final class ToolInterface implements Tools {
    private static final String NAME = "the tool interface";
    private static Lifetime current = new Lifetime(NAME);
    private static int openings;

    private final Lifetime shared;
    private final Lifetime own = new Lifetime("it");

    private ToolInterface(Lifetime shared) {
        this.shared = shared;
    }

    public static synchronized Tools open() {
        openings++;
        return new ToolInterface(current);
    }

    private static synchronized void release() {
        if (--openings > 0) return;
        current.end();
        current = new Lifetime(NAME);
    }

    @Override
    public List<ControlVariable> controlVariables() {
        return ControlItem.all(whileOpen());
    }

    @Override
    public ControlVariable controlVariable(String name) {
        return named(Registry.global().get(name).name(), controlVariables(), "control");
    }

    @Override
    public List<PerformanceVariable> performanceVariables() {
        return PerformanceItem.all(whileOpen());
    }

    @Override
    public PerformanceVariable performanceVariable(String name) {
        return named(name, performanceVariables(), "performance");
    }

    @Override
    public List<Category> categories() {
        return CategoryItem.all(whileOpen());
    }

    @Override
    public Session newSession() {
        return new ToolSession(whileOpen());
    }

    @Override
    public void close() {
        if (own.end()) release();
    }

    private Lifetime whileOpen() {
        Lifetime.require("This opening of " + NAME, own.whyEnded());
        return shared;
    }

    private static <T extends ToolItem> T named(String name, List<T> items, String kind) {
        for (T item : items) {
            if (item.name().equals(name)) return item;
        }
        List<String> names = items.stream().map(ToolItem::name).toList();
        throw new FloeException("There is no " + kind + " variable '" + Text.printable(name) + "' in this process yet."
                + Names.suggestion(name, names));
    }
}
