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
import dev.floe.engine.state.StateImage;
import dev.floe.engine.text.Text;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns the addresses of a native process's call sites into lines, on the host that has its binaries. */
public final class CallSites {
    private static final int MAX_REMEMBERED = 100_000;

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

    private final Map<Address, String> locations = new HashMap<>();

    /** Gives the processes with the locations in their readings. Each binary is asked once for all of them. */
    public List<ProcessState> locate(List<ProcessState> processes) {
        if (locations.size() > MAX_REMEMBERED) locations.clear();
        List<Map<Integer, Address>> wanted = processes.parallelStream()
                .map(process -> wanted(process.reading().image()))
                .toList();
        learn(wanted.stream().flatMap(sites -> sites.values().stream()));
        return IntStream.range(0, processes.size())
                .parallel()
                .mapToObj(i -> withLocations(processes.get(i), wanted.get(i)))
                .toList();
    }

    /** Gives the location of each address, or the address as text with the reason why it has none. */
    public static Map<Address, String> locations(Set<Address> addresses) {
        CallSites sites = new CallSites();
        sites.learn(addresses.stream());
        return sites.locations;
    }

    private void learn(Stream<Address> addresses) {
        addresses
                .filter(address -> !locations.containsKey(address))
                .collect(groupingBy(Address::binary, mapping(Address::offset, toSet())))
                .forEach(this::resolve);
    }

    /** The sites that lack a location, by their place in the table. */
    private static Map<Integer, Address> wanted(StateImage image) {
        List<RowImage> sites = image.table(SiteSchema.TABLE).rows();
        if (sites.isEmpty()) return Map.of();
        Map<Long, Binary> binaries = new HashMap<>();
        for (RowImage module : image.table(ModuleSchema.TABLE).rows()) {
            binaries.put(
                    module.number(ModuleSchema.ID),
                    new Binary(
                            module.text(ModuleSchema.PATH),
                            module.number(ModuleSchema.BYTES),
                            module.number(ModuleSchema.MODIFIED_AT)));
        }
        Map<Integer, Address> wanted = new HashMap<>();
        REFERENCES.forEach((table, column) -> {
            for (RowImage row : image.table(table).rows()) {
                int index = Site.indexOf(sites, row.number(column));
                if (index < 0
                        || wanted.containsKey(index)
                        || !sites.get(index).text(SiteSchema.LOCATION).isEmpty()) continue;
                Binary binary = binaries.get(sites.get(index).number(SiteSchema.MODULE));
                if (binary != null)
                    wanted.put(index, new Address(binary, sites.get(index).number(SiteSchema.ADDRESS)));
            }
        });
        return wanted;
    }

    private void resolve(Binary binary, Set<Long> offsets) {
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
        for (long offset : offsets) {
            String raw = name + "+0x" + Long.toHexString(offset);
            List<SourceFrame> calls = frames.get(offset - 1);
            locations.put(new Address(binary, offset), calls == null ? raw + note : describe(calls.getFirst(), raw));
        }
    }

    private static String describe(SourceFrame frame, String raw) {
        return frame.file() == null
                ? frame.function().replaceFirst("(?<=\\w)\\(.*", "") + " (" + raw + "; build with -g for the line)"
                : Text.fileName(frame.file()) + ":" + frame.line();
    }

    private ProcessState withLocations(ProcessState process, Map<Integer, Address> wanted) {
        if (wanted.isEmpty()) return process;
        List<RowImage> sites = new ArrayList<>(process.rows(SiteSchema.TABLE));
        wanted.forEach((index, address) ->
                sites.set(index, sites.get(index).with(SiteSchema.LOCATION, locations.getOrDefault(address, ""))));
        return new ProcessState(process.reading().withTable(SiteSchema.TABLE, sites));
    }
}
