package dev.floe.tui.view;

import dev.floe.tui.draw.Line;
import java.util.ArrayList;
import java.util.List;

/** The traffic between ranks, or a service's with each of its clients. A job that has both shows either. */
final class TrafficView extends View {
    private final Navigation place;
    private final View map;
    private final PeersView peers;
    private boolean wantsPeers;

    TrafficView(Navigation place) {
        this.place = place;
        map = new HeatMapView(place, place.isInteractive());
        peers = new PeersView(place);
    }

    private View shown() {
        return wantsPeers || place.watched().trend().isService() ? peers : map;
    }

    private boolean hasBoth() {
        return !place.watched().trend().isService()
                && (wantsPeers
                        || place.processes().stream()
                                .anyMatch(process ->
                                        !place.history(process).peers().isEmpty()));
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
    int selectedRank() {
        return shown().selectedRank();
    }
}
