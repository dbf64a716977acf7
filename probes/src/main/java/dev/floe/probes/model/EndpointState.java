package dev.floe.probes.model;

import dev.floe.engine.schema.EndpointSchema;
import dev.floe.engine.schema.NumberColumn;
import dev.floe.engine.schema.RouteSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A worker's connection to one peer.
 *
 * @param state {@code open}, {@code closed}, {@code peer-closed} or {@code failed}
 * @param inboundOnly whether this side has chosen no transport yet, so that the one given is its peer's
 * @param heldBack how many sends the peer's budget for unexpected messages has held back
 * @param linkFull how many sends have found the link full
 * @param singleCopiesSent how many of its rendezvous the peer copied straight from the send buffer
 * @param connection the same number at both ends of a connection by socket address; else 0
 * @param sentAt about when this side last sent a frame, if it has made the connection; else 0, as also just after a send
 */
public record EndpointState(
        int worker,
        int peer,
        String label,
        String state,
        String transport,
        boolean inboundOnly,
        String cause,
        long framesSent,
        long framesReceived,
        long heldBack,
        long linkFull,
        long singleCopiesSent,
        long singleCopiesReceived,
        long connection,
        boolean dialled,
        long sentAt,
        List<Rejection> rejected,
        List<RouteState> routes) {
    /** A transport that lost, and why. */
    public record Rejection(String transport, String reason) {}

    static List<EndpointState> allOf(StateImage image) {
        Map<Long, List<RowImage>> routes = new HashMap<>();
        for (RowImage row : image.table(RouteSchema.TABLE).rows()) {
            routes.computeIfAbsent(key(row, RouteSchema.WORKER, RouteSchema.PEER), _ -> new ArrayList<>())
                    .add(row);
        }
        return image.table(EndpointSchema.TABLE).rows().stream()
                .map(row ->
                        of(row, routes.getOrDefault(key(row, EndpointSchema.WORKER, EndpointSchema.PEER), List.of())))
                .sorted(Comparator.comparingInt(EndpointState::worker).thenComparingInt(EndpointState::peer))
                .toList();
    }

    private static long key(RowImage row, NumberColumn worker, NumberColumn peer) {
        return (row.number(worker) << 32) + row.number(peer);
    }

    private static EndpointState of(RowImage row, List<RowImage> routes) {
        List<Rejection> rejected = new ArrayList<>();
        for (String line : row.text(EndpointSchema.REJECTED).split("\n", -1)) {
            int colon = line.indexOf(": ");
            if (colon > 0) rejected.add(new Rejection(line.substring(0, colon), line.substring(colon + 2)));
        }
        boolean inboundOnly = row.text(EndpointSchema.TRANSPORT).isEmpty()
                && !row.text(EndpointSchema.INBOUND_TRANSPORT).isEmpty();
        String transport = row.text(inboundOnly ? EndpointSchema.INBOUND_TRANSPORT : EndpointSchema.TRANSPORT);
        return new EndpointState(
                (int) row.known(EndpointSchema.WORKER).orElse(-1),
                row.integer(EndpointSchema.PEER),
                row.text(EndpointSchema.LABEL),
                row.text(EndpointSchema.STATE),
                transport,
                inboundOnly,
                row.text(EndpointSchema.CAUSE),
                row.number(EndpointSchema.FRAMES_SENT),
                row.number(EndpointSchema.FRAMES_RECEIVED),
                row.number(EndpointSchema.HELD_BACK),
                row.number(EndpointSchema.LINK_FULL),
                row.number(EndpointSchema.SINGLE_COPIES_SENT),
                row.number(EndpointSchema.SINGLE_COPIES_RECEIVED),
                row.number(EndpointSchema.CONNECTION),
                row.number(EndpointSchema.DIALLED) != 0,
                row.number(EndpointSchema.FRAMES_SENT_THEN) == row.number(EndpointSchema.FRAMES_SENT)
                        ? row.number(EndpointSchema.SENT_AT)
                        : 0,
                List.copyOf(rejected),
                routes.stream().map(route -> RouteState.of(route, transport)).toList());
    }

    public boolean isOpen() {
        return state.equals("open");
    }

    /** Those sent and those received. */
    public long frames() {
        return framesSent + framesReceived;
    }

    public Traffic traffic() {
        return routes.stream().map(RouteState::traffic).reduce(Traffic.NONE, Traffic::plus);
    }
}
