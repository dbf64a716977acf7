package dev.floe.probes.symbols;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import dev.floe.engine.schema.CollectiveSchema;
import dev.floe.engine.schema.EnvelopeSchema;
import dev.floe.engine.schema.GroupSchema;
import dev.floe.engine.schema.HandleSchema;
import dev.floe.engine.schema.HistorySchema;
import dev.floe.engine.schema.ModuleSchema;
import dev.floe.engine.schema.NumberColumn;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.SiteSchema;
import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.schema.WaitSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.text.Text;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.RandomAccess;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Turns the addresses of a native process's call sites into lines, on the host that has its binaries. */
public final class CallSites {
    private static final int MAX_REMEMBERED = 100_000;
    /** Beyond any table of sites. */
    private static final int MAX_SITE_ID = 1 << 20;

    public record Binary(String path, long bytes, long modifiedAt) {}

    public record Address(Binary binary, long offset) {}

    /** The columns by which rows name a site. Only those sites are worth a debugger's time. */
    private static final Map<TableSchema, NumberColumn> REFERENCES = Map.of(
            WaitSchema.TABLE, WaitSchema.SITE_ID,
            QueueSchema.TABLE, QueueSchema.SITE_ID,
            GroupSchema.TABLE, GroupSchema.SITE_ID,
            CollectiveSchema.TABLE, CollectiveSchema.SITE_ID,
            HistorySchema.TABLE, HistorySchema.SITE_ID,
            HandleSchema.TABLE, HandleSchema.SITE_ID,
            EnvelopeSchema.TABLE, EnvelopeSchema.LAST_SITE_ID);

    /** One for each address, which all ranks share. Its text is set before anyone reads it. */
    private static final class Location {
        String text = "";
    }

    /** A rank's sites, of which those that are named have a location. */
    private static final class LocatedSites extends AbstractList<RowImage> implements RandomAccess {
        private final List<RowImage> sites;
        private final @Nullable Location[] locations;

        LocatedSites(List<RowImage> sites, @Nullable Location[] locations) {
            this.sites = sites;
            this.locations = locations;
        }

        @Override
        public RowImage get(int index) {
            Location location = locations[index];
            return location == null ? sites.get(index) : sites.get(index).with(SiteSchema.LOCATION, location.text);
        }

        @Override
        public int size() {
            return sites.size();
        }
    }

    private final Map<Binary, Map<Long, Location>> locations = new ConcurrentHashMap<>();

    /** Gives the processes with the locations in their readings. Each binary is asked once for all of them. */
    public List<ProcessState> locate(List<ProcessState> processes) {
        if (locations.values().stream().mapToInt(Map::size).sum() > MAX_REMEMBERED) locations.clear();
        List<ProcessState> located =
                processes.parallelStream().map(this::withLocations).toList();
        locations.forEach((binary, known) -> {
            Map<Long, Location> fresh = new HashMap<>(known);
            fresh.values().removeIf(location -> !location.text.isEmpty());
            if (fresh.isEmpty()) return;
            Map<Address, String> found = resolve(binary, fresh.keySet());
            fresh.forEach((offset, location) -> location.text = found.getOrDefault(new Address(binary, offset), ""));
        });
        return located;
    }

    /** Gives the location of each address, or the address as text with the reason why it has none. */
    public static Map<Address, String> locations(Set<Address> addresses) {
        Map<Address, String> found = new HashMap<>();
        addresses.stream()
                .collect(groupingBy(Address::binary, mapping(Address::offset, toSet())))
                .forEach((binary, offsets) -> found.putAll(resolve(binary, offsets)));
        return found;
    }

    private ProcessState withLocations(ProcessState process) {
        List<RowImage> sites = process.rows(SiteSchema.TABLE);
        if (sites.isEmpty()) return process;
        Map<Long, Map<Long, Location>> byModule = new HashMap<>();
        for (RowImage module : process.rows(ModuleSchema.TABLE)) {
            Binary binary = new Binary(
                    module.text(ModuleSchema.PATH),
                    module.number(ModuleSchema.BYTES),
                    module.number(ModuleSchema.MODIFIED_AT));
            byModule.put(
                    module.number(ModuleSchema.ID), locations.computeIfAbsent(binary, _ -> new ConcurrentHashMap<>()));
        }
        BitSet ids = new BitSet();
        REFERENCES.forEach((table, column) -> {
            for (RowImage row : process.rows(table)) ids.set(Math.clamp(row.number(column), 0, MAX_SITE_ID));
        });
        @Nullable Location[] named = new Location[sites.size()];
        for (int id = ids.nextSetBit(1); id > 0; id = ids.nextSetBit(id + 1)) {
            int index = Site.indexOf(sites, id);
            if (index < 0) continue;
            RowImage site = sites.get(index);
            Map<Long, Location> known = byModule.get(site.number(SiteSchema.MODULE));
            if (known != null && site.text(SiteSchema.LOCATION).isEmpty())
                named[index] = known.computeIfAbsent(site.number(SiteSchema.ADDRESS), _ -> new Location());
        }
        return new ProcessState(process.reading().withTable(SiteSchema.TABLE, new LocatedSites(sites, named)));
    }

    private static Map<Address, String> resolve(Binary binary, Set<Long> offsets) {
        String name = Text.fileName(binary.path);
        Map<Long, List<SourceFrame>> frames = Map.of();
        String note = "";
        try {
            Path file = Path.of(binary.path);
            Optional<Symbolizer> symbolizer = Symbolizer.find();
            // A program that was built again has other lines at these addresses.
            if (Files.size(file) != binary.bytes
                    || Files.getLastModifiedTime(file).toInstant().getEpochSecond() != binary.modifiedAt)
                note = " (the file has changed since)";
            else if (symbolizer.isEmpty()) note = " (install binutils to see the line)";
            else
                frames = symbolizer
                        .get()
                        .resolve(
                                file, offsets.stream().map(offset -> offset - 1).toList());
        } catch (IOException | InvalidPathException _) {
            note = " (the file cannot be read)";
        }
        Map<Address, String> locations = new HashMap<>();
        for (long offset : offsets) {
            String raw = name + "+0x" + Long.toHexString(offset);
            List<SourceFrame> calls = frames.get(offset - 1);
            locations.put(new Address(binary, offset), calls == null ? raw + note : describe(calls.getFirst(), raw));
        }
        return locations;
    }

    private static String describe(SourceFrame frame, String raw) {
        return frame.file() == null
                ? frame.function().replaceFirst("(?<=\\w)\\(.*", "") + " (" + raw + "; build with -g for the line)"
                : Text.fileName(frame.file()) + ":" + frame.line();
    }
}
