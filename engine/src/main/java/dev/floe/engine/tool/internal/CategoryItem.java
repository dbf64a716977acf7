package dev.floe.engine.tool.internal;

import dev.floe.engine.component.ComponentRows;
import dev.floe.engine.tool.Category;
import dev.floe.engine.tool.ControlVariable;
import dev.floe.engine.tool.PerformanceVariable;
import dev.floe.engine.tool.ToolItem;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The first word of some variables' names, or a component's prefix. */
final class CategoryItem extends Item implements Category {
    private static final Set<String> SEEN = new LinkedHashSet<>();

    private CategoryItem(Lifetime tools, int index, String name) {
        super(tools, index, name);
    }

    static synchronized List<Category> all(Lifetime tools) {
        for (ToolItem variable : ControlItem.all(tools)) SEEN.add(firstWord(variable.name()));
        for (ToolItem variable : PerformanceItem.all(tools)) SEEN.add(firstWord(variable.name()));
        for (ComponentRows.Account account : ComponentRows.accounts()) {
            SEEN.add(account.status().framework());
            SEEN.add(account.prefix());
        }
        List<Category> all = new ArrayList<>();
        for (String name : SEEN) all.add(new CategoryItem(tools, all.size(), name));
        return List.copyOf(all);
    }

    private static String firstWord(String name) {
        return name.split("_", 2)[0];
    }

    @Override
    public List<ControlVariable> controlVariables() {
        return members(ControlItem.all(tools));
    }

    @Override
    public List<PerformanceVariable> performanceVariables() {
        return members(PerformanceItem.all(tools));
    }

    @Override
    public List<Category> subcategories() {
        return members(all(tools));
    }

    private <T extends ToolItem> List<T> members(List<T> items) {
        requireValid();
        return items.stream()
                .filter(item -> !equals(item) && isUnder(item.name(), name()))
                .toList();
    }
}
