package dev.floe.engine.memory.guard;

import dev.floe.engine.memory.guard.Canary.Damage;
import dev.floe.engine.text.Text;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds what wrote outside its memory. One stray write may cross several neighbours, and is usually noticed at a
 * victim. So the scan follows each stretch of damage to its ends, and blames the piece whose edge it starts from.
 */
public final class CorruptionScan {
    private static final int MAX_FINDINGS = 4;
    private static final int MAX_VICTIMS = 3;

    /**
     * An element or a buffer with the red zones on both its sides. Neighbours may share a zone.
     *
     * @param history lines that say who acquired and released it
     */
    public record Piece(
            String label, long zoneStart, long start, long end, long zoneEnd, boolean held, String history) {}

    private record Zone(
            long start,
            long end,
            @Nullable Piece before,
            @Nullable Piece after) {
        @Nullable
        Damage damage() {
            return Canary.RED_ZONE.findDamage(start, end - start);
        }
    }

    private final List<Piece> pieces;
    private final List<Piece> explained = new ArrayList<>();
    private final List<String> findings = new ArrayList<>();

    private CorruptionScan(List<Piece> pieces) {
        this.pieces = pieces;
    }

    /** Describes the damage around pieces sorted by address, and restores the canaries so that it is reported once. */
    public static String describe(List<Piece> pieces) {
        CorruptionScan scan = new CorruptionScan(pieces);
        scan.followZones();
        scan.findWritesAfterRelease();
        for (Piece piece : pieces) restoreCanaries(piece);
        List<String> findings = scan.findings;
        if (findings.size() <= MAX_FINDINGS) return String.join("\n", findings);
        return String.join("\n", findings.subList(0, MAX_FINDINGS)) + "\nand "
                + Text.count(findings.size() - MAX_FINDINGS, "more damaged place");
    }

    private List<Zone> zones() {
        List<Zone> zones = new ArrayList<>();
        for (Piece piece : pieces) {
            boolean touches = !zones.isEmpty() && zones.getLast().end() >= piece.zoneStart();
            Zone shared = touches ? zones.removeLast() : new Zone(piece.zoneStart(), piece.start(), null, null);
            zones.add(new Zone(shared.start(), piece.start(), shared.before(), piece));
            zones.add(new Zone(piece.end(), piece.zoneEnd(), piece, null));
        }
        return zones;
    }

    private void followZones() {
        List<Zone> zones = zones();
        int next = 0;
        while (next < zones.size()) {
            int first = next++;
            Damage start = zones.get(first).damage();
            if (start == null) continue;
            Damage end = start;
            while (next < zones.size()
                    && zones.get(next - 1).after() != null
                    && end.end() == zones.get(next - 1).end()) {
                Damage further = zones.get(next).damage();
                if (further == null || further.start() != zones.get(next).start()) break;
                end = further;
                next++;
            }
            blame(zones.get(first), zones.get(next - 1), new Damage(start.start(), end.end()));
        }
    }

    private void blame(Zone first, Zone last, Damage damage) {
        Piece before = first.before();
        Piece after = last.after();
        long fromBefore = damage.start() - first.start();
        long fromAfter = last.end() - damage.end();
        if (before == null && after == null) {
            findings.add("stray write: " + damage.describe(0) + victims(damage, true));
        } else if (before != null
                && (after == null || fromBefore < fromAfter || (fromBefore == fromAfter && before.held()))) {
            findings.add("overrun: " + before.label() + " was written past its end: " + damage.describe(before.start())
                    + before.history() + victims(damage, true));
        } else if (after != null) {
            findings.add("underrun: " + after.label() + " was written before its start: "
                    + damage.describe(after.start()) + after.history() + victims(damage, false));
        }
    }

    // A write that ends at a piece's edge may have gone on inside it, where only a released piece would show it.
    private String victims(Damage damage, boolean forwards) {
        StringBuilder text = new StringBuilder();
        int count = 0;
        for (Piece piece : pieces) {
            boolean crossed = piece.start() > damage.start() && piece.end() < damage.end();
            boolean reached = forwards ? piece.start() == damage.end() : piece.end() == damage.start();
            if (!crossed && !reached) continue;
            explained.add(piece);
            if (++count > MAX_VICTIMS) continue;
            text.append("\n  The write ")
                    .append(crossed ? "ran over all of" : "ran into")
                    .append(" its neighbour, ");
            text.append(piece.label())
                    .append(crossed ? "" : reach(piece, forwards))
                    .append(piece.history());
        }
        if (count > MAX_VICTIMS)
            text.append("\n  It reached ")
                    .append(Text.count(count, "neighbour"))
                    .append(" in all.");
        return text.toString();
    }

    private static String reach(Piece victim, boolean forwards) {
        if (!victim.held()) {
            Damage inside = Canary.POISON.findDamage(victim.start(), victim.end() - victim.start());
            return inside == null ? "" : ", and damaged " + inside.describe(victim.start());
        }
        long shown = Math.min(Long.BYTES * 2, victim.end() - victim.start());
        long from = forwards ? victim.start() : victim.end() - shown;
        return ", whose " + (forwards ? "first" : "last") + " bytes are in doubt: "
                + new Damage(from, from + shown).describe(victim.start());
    }

    private void findWritesAfterRelease() {
        for (Piece piece : pieces) {
            if (piece.held()) continue;
            Damage damage = Canary.POISON.findDamage(piece.start(), piece.end() - piece.start());
            if (damage == null || explained.contains(piece)) continue;
            findings.add("write after release: " + piece.label() + " was written while it was free: "
                    + damage.describe(piece.start()) + piece.history());
        }
    }

    private static void restoreCanaries(Piece piece) {
        Canary.RED_ZONE.fill(piece.zoneStart(), piece.start() - piece.zoneStart());
        Canary.RED_ZONE.fill(piece.end(), piece.zoneEnd() - piece.end());
        if (!piece.held()) Canary.POISON.fill(piece.start(), piece.end() - piece.start());
    }
}
