package dev.floe.engine.component;

import static dev.floe.engine.schema.ComponentSchema.CLOSED_BY;
import static dev.floe.engine.schema.ComponentSchema.FRAMEWORK;
import static dev.floe.engine.schema.ComponentSchema.NAME;
import static dev.floe.engine.schema.ComponentSchema.OPEN;
import static dev.floe.engine.schema.ComponentSchema.PRIORITY;
import static dev.floe.engine.schema.ComponentSchema.REASON;
import static dev.floe.engine.schema.ComponentSchema.STATE;

import dev.floe.engine.os.CallSite;
import dev.floe.engine.schema.ComponentSchema;
import dev.floe.engine.schema.ComponentSchema.State;
import dev.floe.engine.state.Table;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the process as a whole has done with each component, summed over its workers. Safe on any thread. */
public final class ComponentRows {
    private static final Table TABLE = new Table(ComponentSchema.TABLE, 256);

    private static final Map<String, Account> ACCOUNTS = new LinkedHashMap<>();
    private static final Map<String, Long> ROWS = new HashMap<>();
    private static boolean published;

    /**
     * One component's history.
     *
     * @param open how many frameworks have it open
     * @param closings how often the last of them has closed it
     * @param closedBy the user's call that did so last; empty when none did
     */
    public record Account(ComponentStatus status, int open, int closings, String closedBy) {
        /** Gives {@code transport_shm}, with which the names of the component's variables begin. */
        public String prefix() {
            return ComponentRows.prefix(status);
        }

        public boolean isClosed() {
            return open == 0 && closings > 0;
        }
    }

    private ComponentRows() {}

    /** Keeps the state file's table of components from now on. A tool that only lists components never calls this. */
    public static synchronized void publish() {
        published = true;
        for (Account account : ACCOUNTS.values()) write(account);
    }

    /** Gives the components in the order of their first registration. */
    public static synchronized List<Account> accounts() {
        return List.copyOf(ACCOUNTS.values());
    }

    static synchronized void record(State from, ComponentStatus to) {
        Account old = ACCOUNTS.getOrDefault(prefix(to), new Account(to, 0, 0, ""));
        int open = old.open() + (to.state() == State.OPEN ? 1 : 0) - (from == State.OPEN ? 1 : 0);
        // What a second worker does with a component does not hide that the first has it open.
        ComponentStatus shown = open > 0 && to.state() != State.OPEN ? old.status() : to;
        Account account = open == 0 && old.open() > 0
                ? new Account(shown, 0, old.closings() + 1, CallSite.capture().location())
                : new Account(shown, open, old.closings(), old.closedBy());
        ACCOUNTS.put(prefix(to), account);
        if (published) write(account);
    }

    private static String prefix(ComponentStatus status) {
        return status.framework() + "_" + status.name();
    }

    private static void write(Account account) {
        Long known = ROWS.get(account.prefix());
        long row = known != null ? known : TABLE.begin();
        if (known != null) Table.edit(row);
        ROWS.put(account.prefix(), row);
        ComponentStatus status = account.status();
        PRIORITY.set(row, status.priority());
        OPEN.set(row, account.open());
        STATE.set(row, status.state());
        FRAMEWORK.set(row, status.framework());
        NAME.set(row, status.name());
        REASON.set(row, status.reason());
        CLOSED_BY.set(row, account.isClosed() ? account.closedBy() : "");
        Table.publish(row);
    }
}
