package dev.floe.tui.view;

import java.util.List;
import java.util.Locale;

/** The views of a job, in the order of their number keys. */
public enum Tab {
    RANKS,
    TRAFFIC,
    POOLS,
    CACHES,
    QUEUES,
    ENDPOINTS,
    VARS,
    ERRORS,
    STACKS,
    EVENTS;

    public String title() {
        return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
    }

    public String key() {
        return Integer.toString((List.of(values()).indexOf(this) + 1) % 10);
    }

    public View create(Context context) {
        return switch (this) {
            case RANKS -> context.rank().isEmpty() ? new RanksView(context) : new RankView(context);
            case TRAFFIC -> new TrafficView(context);
            case POOLS -> new PoolsView(context);
            case CACHES -> new CachesView(context);
            case QUEUES -> new QueuesView(context);
            case ENDPOINTS -> new EndpointsView(context);
            case VARS -> new VariablesView(context);
            case ERRORS -> new ErrorsView(context);
            case STACKS -> new StacksView(context);
            case EVENTS -> new EventsView(context);
        };
    }
}
