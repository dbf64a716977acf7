package dev.floe.probes.library;

import static dev.floe.probes.library.CLibrary.pointer;
import static dev.floe.probes.library.CLibrary.string;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.floe.engine.api.FloeException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads libfabric's parameters and providers. The offsets are those of its stable ABI. */
final class OfiReader {
    private static final List<String> TYPES = List.of("string", "int", "bool", "size_t");
    private static final int PARAMETER_BYTES = 32;
    private static final int INFO_CAPABILITIES = 8;
    private static final int INFO_ENDPOINT = 88;
    private static final int INFO_DOMAIN = 96;
    private static final int INFO_FABRIC = 104;
    private static final int FI_TYPE_EP_TYPE = 1;
    private static final int FI_TYPE_CAPS = 2;
    private static final long MAIN_CAPABILITIES = 0x7e;

    private final CLibrary fabric;

    OfiReader(CLibrary fabric) {
        this.fabric = fabric;
    }

    LibraryReport read() {
        int version = fabric.callInt("fi_version");
        String shown = (version >>> 16) + "." + (version & 0xffff);

        return LibraryReport.of(shown, parameters(), providers(version), Map.of());
    }

    private List<Parameter> parameters() {
        MemorySegment array = CLibrary.cell();
        MemorySegment count = CLibrary.cell();
        int status = fabric.callInt("fi_getparams", array, count);
        if (status != 0) throw new FloeException("fi_getparams returned " + status);
        List<Parameter> parameters = new ArrayList<>();
        for (long i = 0; i < count.get(JAVA_INT, 0); i++) {
            long entry = array.get(JAVA_LONG, 0) + i * PARAMETER_BYTES;
            String name = string(pointer(entry, 0));
            int type = CLibrary.at(entry).get(JAVA_INT, 8);
            long value = pointer(entry, 24);
            parameters.add(new Parameter(
                    name,
                    string(value),
                    value == 0 ? "default" : "environment",
                    type < TYPES.size() ? TYPES.get(type) : "unknown",
                    1,
                    "readonly",
                    Parameter.groupOf(name),
                    "base",
                    string(pointer(entry, 16)).strip(),
                    List.of(),
                    false,
                    false,
                    List.of(),
                    null));
        }
        parameters.sort(Comparator.comparing(Parameter::name));
        return parameters;
    }

    private List<LibraryReport.Provider> providers(int version) {
        MemorySegment first = CLibrary.cell();
        if (fabric.callInt("fi_getinfo", version, 0, 0, 0, 0, first) != 0) return List.of();
        Set<LibraryReport.Provider> providers = new LinkedHashSet<>();
        for (long info = first.get(JAVA_LONG, 0); info != 0; info = pointer(info, 0)) {
            MemorySegment capabilities = CLibrary.cell();
            capabilities.set(JAVA_LONG, 0, pointer(info, INFO_CAPABILITIES) & MAIN_CAPABILITIES);
            String type = string(fabric.call("fi_tostr", pointer(info, INFO_ENDPOINT), FI_TYPE_EP_TYPE));
            String offers = string(fabric.call("fi_tostr", capabilities, FI_TYPE_CAPS));
            String name = string(pointer(pointer(info, INFO_FABRIC), 16));
            providers.add(new LibraryReport.Provider(
                    name, string(pointer(pointer(info, INFO_DOMAIN), 8)), type + ": " + offers));
        }
        return List.copyOf(providers);
    }
}
