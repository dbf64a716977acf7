package dev.floe.probes.model;

import dev.floe.engine.schema.PathDetailSchema;
import dev.floe.engine.schema.PathSchema;
import dev.floe.engine.schema.PathSchema.Kind;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.probes.os.Ranges;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A way by which a watched process reaches some peers.
 *
 * @param details its row of {@link PathDetailSchema}, which a quick reading leaves empty
 */
public record PathState(Kind kind, List<Lane> lanes, RowImage details) {
    private static final Pattern TCP = Pattern.compile("(tcp|sockets|net)(;.*)?");

    /**
     * One transport of a path.
     *
     * @param device empty but for UCX
     * @param roles in UCX's words, such as {@code am} and {@code rma_bw#0}
     */
    public record Lane(String transport, String device, List<String> roles) {
        private static Lane ofUcx(String line) {
            List<String> words = List.of(line.split(" ", -1));
            String[] parts = words.getFirst().replaceFirst("\\.\\d+$", "").split("/", 2);
            return new Lane(parts[0], parts.length < 2 ? "" : parts[1], words.subList(1, words.size()));
        }

        public String name() {
            return device.isEmpty() ? transport : transport + "/" + device;
        }

        private boolean has(String role) {
            return roles.stream().anyMatch(own -> own.equals(role) || own.startsWith(role + "#"));
        }

        /** What UCX uses it for. */
        public String use() {
            List<String> uses = new ArrayList<>();
            if (has("am")) uses.add("messages");
            if (has("tag_offload")) uses.add("tag matching");
            if (has("am_bw")) uses.add("fragments");
            if (has("rma_bw") || has("rkey_ptr")) uses.add("rendezvous data");
            if (has("amo")) uses.add("atomics");
            if (has("wireup")) uses.add("connecting");
            if (has("keepalive")) uses.add("keep-alive");
            return uses.isEmpty() ? "remote memory" : String.join(", ", uses);
        }
    }

    static List<PathState> allOf(StateImage image, LibraryState library) {
        List<PathState> paths = new ArrayList<>();
        for (RowImage row : image.table(PathSchema.TABLE).rows()) {
            Optional<Kind> kind = row.known(PathSchema.KIND).filter(library::sendsOver);
            String text = row.text(PathSchema.LANES);
            if (kind.isEmpty() || text.isBlank()) continue;
            List<Lane> lanes = kind.get() == Kind.UCX
                    ? text.lines().map(Lane::ofUcx).toList()
                    : List.of(new Lane(text, "", List.of("am")));
            RowImage details = image.table(PathDetailSchema.TABLE).rows().stream()
                    .filter(each -> each.number(PathDetailSchema.PATH_ID) == row.number(PathSchema.ID))
                    .findFirst()
                    .orElse(RowImage.EMPTY);
            paths.add(new PathState(kind.get(), lanes, details));
        }
        return paths;
    }

    /** The lane that every message begins on. */
    public Lane main() {
        return lanes.stream().filter(lane -> lane.has("am")).findFirst().orElse(lanes.getFirst());
    }

    public boolean isTcp() {
        return TCP.matcher(main().transport).matches();
    }

    public boolean isSelf() {
        return main().transport.equals("self");
    }

    /** Gives {@code btl sm}, or {@code sysv/memory + cma/memory} for the lanes that carry messages and their data. */
    public String describe() {
        return switch (kind) {
            case BTL -> "btl " + main().name();
            case MTL -> "mtl " + main().name();
            case OFI -> "provider " + main().name();
            case UCX ->
                Stream.concat(Stream.of(main()), lanes.stream().filter(lane -> lane.has("am_bw") || lane.has("rma_bw")))
                        .map(Lane::name)
                        .distinct()
                        .collect(Collectors.joining(" + "));
        };
    }

    public BitSet peers() {
        return Ranges.parse(details.text(PathDetailSchema.PEERS), ProcessState.MAX_SIZE);
    }

    /** Whether it has further peers, whose ranks are not known. */
    public boolean hasUnnamedPeers() {
        return details.number(PathDetailSchema.UNLISTED) > 0
                || details.text(PathDetailSchema.PEERS).contains("@");
    }

    /** Which protocol UCX takes for which sizes. Their traffic is not counted. */
    public List<RouteState> routes() {
        return UcxProtocols.parse(details.text(PathDetailSchema.PROTOCOLS));
    }
}
