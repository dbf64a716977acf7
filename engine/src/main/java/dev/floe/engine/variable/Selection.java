package dev.floe.engine.variable;

import java.util.List;

/**
 * A list of names to use ({@code shm,self}) or to leave out ({@code ^tcp}). The empty selection allows every name.
 *
 * @param isInclude whether only the listed names are allowed
 */
public record Selection(boolean isInclude, List<String> names) {
    public static final Selection ALL = new Selection(false, List.of());

    public Selection {
        names = List.copyOf(names);
    }

    public boolean allows(String name) {
        for (String listed : names) {
            if (listed.equalsIgnoreCase(name)) return isInclude;
        }
        return !isInclude;
    }

    @Override
    public String toString() {
        return (isInclude || names.isEmpty() ? "" : "^") + String.join(",", names);
    }
}
