package dev.floe.engine.tool.internal;

import dev.floe.engine.component.ComponentRows;
import dev.floe.engine.tool.ToolItem;
import java.util.Optional;

/** A variable or a category, which is stale when the tool interface or the component in its name is closed. */
abstract class Item implements ToolItem {
    final Lifetime tools;
    private final int index;
    private final String name;

    Item(Lifetime tools, int index, String name) {
        this.tools = tools;
        this.index = index;
        this.name = name;
    }

    static boolean isUnder(String name, String prefix) {
        return name.equals(prefix) || name.startsWith(prefix + "_");
    }

    @Override
    public final int index() {
        return index;
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final boolean isValid() {
        return whyStale().isEmpty();
    }

    /** Names the component before the interface, since that is the closing which its user did not see. */
    Optional<String> whyStale() {
        for (ComponentRows.Account account : ComponentRows.accounts()) {
            if (account.isClosed() && isUnder(name, account.prefix())) {
                String component = "its component, " + account.status().framework() + " "
                        + account.status().name() + ",";
                return Optional.of(Lifetime.closed(component, account.closedBy()));
            }
        }
        return tools.whyEnded();
    }

    final void requireValid() {
        Lifetime.require(name, whyStale());
    }

    @Override
    public final boolean equals(Object other) {
        return other instanceof Item item
                && item.getClass() == getClass()
                && item.index == index
                && item.tools.equals(tools);
    }

    @Override
    public final int hashCode() {
        return index;
    }

    @Override
    public final String toString() {
        return name;
    }
}
