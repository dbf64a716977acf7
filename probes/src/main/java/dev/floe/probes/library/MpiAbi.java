package dev.floe.probes.library;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The numbers that one of the three MPI ABIs gives to MPI_T's constants. */
record MpiAbi(
        String name, List<Integer> verbosities, int firstScope, int firstClass, int noObject, Map<Long, String> types) {
    private static final List<String> SCOPES =
            List.of("constant", "readonly", "local", "group", "group_eq", "all", "all_eq");
    private static final List<String> CLASSES = List.of(
            "state",
            "level",
            "size",
            "percentage",
            "highwatermark",
            "lowwatermark",
            "counter",
            "aggregate",
            "timer",
            "generic");
    private static final List<String> TYPES =
            List.of("int", "unsigned", "unsigned_long", "unsigned_long_long", "count", "char", "double", "c_bool");

    private static final MpiAbi MPICH = new MpiAbi(
            "MPICH",
            List.of(221, 222, 223, 224, 225, 226, 227, 228, 229),
            60438,
            240,
            9700,
            types(0x4c000405, 0x4c000406, 0x4c000808, 0x4c000819, 0x4c000845, 0x4c000101, 0x4c00080b, 0x4c00013f));
    private static final MpiAbi STANDARD = new MpiAbi(
            "standard",
            List.of(0x09, 0x0a, 0x0c, 0x11, 0x12, 0x14, 0x21, 0x22, 0x24),
            1,
            1,
            1,
            types(0x209, 0x20d, 0x20e, 0x20f, 0x202, 0x243, 0x214, 0x238));

    /** The version string is the same for both of MPICH's ABIs, but no two ABIs share a verbosity. */
    static MpiAbi of(CLibrary mpi, int anyVerbosity) {
        if (MPICH.verbosities.contains(anyVerbosity)) return MPICH;
        if (STANDARD.verbosities.contains(anyVerbosity)) return STANDARD;
        Map<Long, String> types = new HashMap<>();
        for (String type : TYPES) types.put(mpi.address("ompi_mpi_" + type), type);
        for (String type : List.of("int32_t", "uint32_t", "int64_t", "uint64_t", "long")) {
            types.put(mpi.address("ompi_mpi_" + type), type);
        }
        return new MpiAbi("Open MPI", List.of(0, 1, 2, 3, 4, 5, 6, 7, 8), 0, 0, 0, types);
    }

    private static Map<Long, String> types(long... handles) {
        Map<Long, String> types = new HashMap<>();
        for (int i = 0; i < handles.length; i++) types.put(handles[i], TYPES.get(i));
        return types;
    }

    int level(int verbosity) {
        return verbosities.contains(verbosity) ? verbosities.indexOf(verbosity) + 1 : 9;
    }

    String scope(int scope) {
        return pick(SCOPES, scope - firstScope);
    }

    String variableClass(int variableClass) {
        return pick(CLASSES, variableClass - firstClass);
    }

    String type(long datatype) {
        return types.getOrDefault(datatype, "unknown");
    }

    private static String pick(List<String> names, int index) {
        return index >= 0 && index < names.size() ? names.get(index) : "unknown";
    }
}
