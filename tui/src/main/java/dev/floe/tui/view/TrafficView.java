package dev.floe.tui.view;

import dev.floe.tui.draw.Line;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** The traffic between ranks, or a service's with each of its clients. A job that has both shows either. */
final class TrafficView extends View {
    private final Context context;
    private final View map;
    private final PeersView peers;
    private boolean wantsPeers;

    TrafficView(Context context) {
        this.context = context;
        map = new HeatMapView(context, context.isInteractive());
        peers = new PeersView(context);
    }

    private View shown() {
        return wantsPeers || context.watched().trend().isService() ? peers : map;
    }

    private boolean hasBoth() {
        return !context.watched().trend().isService()
                && (wantsPeers
                        || context.processes().stream()
                                .anyMatch(process ->
                                        !context.history(process).peers().isEmpty()));
    }

    @Override
    public List<Line> draw(int width, int height) {
        peers.filter = filter;
        return shown().draw(width, height);
    }

    @Override
    public boolean press(String key) {
        if (!key.equals("c") || !hasBoth()) return shown().press(key);
        wantsPeers = !wantsPeers;
        return true;
    }

    @Override
    public List<String> hints() {
        List<String> hints = new ArrayList<>(shown().hints());
        if (hasBoth()) hints.addFirst(wantsPeers ? "c ranks" : "c connections");
        return hints;
    }

    @Override
    public OptionalInt selectedRank() {
        return shown().selectedRank();
    }
}
