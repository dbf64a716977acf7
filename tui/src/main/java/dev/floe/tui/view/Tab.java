package dev.floe.tui.view;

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
        return Integer.toString((ordinal() + 1) % 10);
    }

    View create(Navigation place) {
        return switch (this) {
            case RANKS -> place.rank().isEmpty() ? new RanksView(place) : new RankView(place);
            case TRAFFIC -> new TrafficView(place);
            case POOLS -> new PoolsView(place);
            case CACHES -> new CachesView(place);
            case QUEUES -> new QueuesView(place);
            case ENDPOINTS -> new EndpointsView(place);
            case VARS -> new VariablesView(place);
            case ERRORS -> new ErrorsView(place);
            case STACKS -> new StacksView(place);
            case EVENTS -> new EventsView(place);
        };
    }
}
