package dev.floe.probes.calls;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** MPI's named datatypes and reduction operations. Of two synonyms only one is listed. */
public final class Predefined {
    /** The classes by which the standard says which operation applies to which datatype. */
    private enum Family {
        C_INTEGER("INT LONG SHORT UNSIGNED_SHORT UNSIGNED UNSIGNED_LONG LONG_LONG UNSIGNED_LONG_LONG SIGNED_CHAR"
                + " UNSIGNED_CHAR INT8_T INT16_T INT32_T INT64_T UINT8_T UINT16_T UINT32_T UINT64_T"),
        OTHER_INTEGER("INTEGER INTEGER1 INTEGER2 INTEGER4 INTEGER8 INTEGER16 AINT OFFSET COUNT"),
        FLOATING("FLOAT DOUBLE LONG_DOUBLE REAL DOUBLE_PRECISION REAL2 REAL4 REAL8 REAL16"),
        LOGICAL("LOGICAL C_BOOL CXX_BOOL"),
        COMPLEX("COMPLEX DOUBLE_COMPLEX COMPLEX4 COMPLEX8 COMPLEX16 COMPLEX32 C_FLOAT_COMPLEX C_DOUBLE_COMPLEX"
                + " C_LONG_DOUBLE_COMPLEX CXX_FLOAT_COMPLEX CXX_DOUBLE_COMPLEX CXX_LONG_DOUBLE_COMPLEX"),
        BYTE("BYTE"),
        PAIR("FLOAT_INT DOUBLE_INT LONG_INT SHORT_INT LONG_DOUBLE_INT 2INT 2REAL 2DOUBLE_PRECISION 2INTEGER"),
        OTHER("CHAR WCHAR CHARACTER PACKED");

        private final String types;

        Family(String types) {
            this.types = types;
        }
    }

    private static final Map<String, Family> TYPES = new LinkedHashMap<>();
    private static final Map<String, Set<Family>> OPERATIONS = new LinkedHashMap<>();

    static {
        for (Family family : Family.values()) names(family.types).forEach(name -> TYPES.put(name, family));
        allow("MAX MIN", Family.C_INTEGER, Family.OTHER_INTEGER, Family.FLOATING);
        allow("SUM PROD", Family.C_INTEGER, Family.OTHER_INTEGER, Family.FLOATING, Family.COMPLEX);
        allow("LAND LOR LXOR", Family.C_INTEGER, Family.LOGICAL);
        allow("BAND BOR BXOR", Family.C_INTEGER, Family.OTHER_INTEGER, Family.BYTE);
        allow("MAXLOC MINLOC", Family.PAIR);
        allow("REPLACE NO_OP");
    }

    private Predefined() {}

    private static List<String> names(String words) {
        return Arrays.stream(words.split(" ")).map(word -> "MPI_" + word).toList();
    }

    private static void allow(String operations, Family... families) {
        names(operations).forEach(name -> OPERATIONS.put(name, Set.of(families)));
    }

    public static List<String> types() {
        return List.copyOf(TYPES.keySet());
    }

    public static List<String> operations() {
        return List.copyOf(OPERATIONS.keySet());
    }

    static boolean isType(String name) {
        return TYPES.containsKey(name);
    }

    static boolean isOperation(String name) {
        return OPERATIONS.containsKey(name);
    }

    /** Whether the standard rules out this reduction. It says nothing of names that are not its own. */
    public static boolean forbids(String operation, String type) {
        Set<Family> allowed = OPERATIONS.get(operation);
        return allowed != null && TYPES.containsKey(type) && !allowed.contains(TYPES.get(type));
    }

    /** The basic types that a named type consists of: two for a pair, or else itself. */
    static List<String> elementsOf(String type) {
        if (TYPES.get(type) != Family.PAIR) return List.of(type);
        if (type.startsWith("MPI_2")) return List.of(type.replace("2", ""), type.replace("2", ""));
        return List.of(type.substring(0, type.lastIndexOf('_')), "MPI_INT");
    }
}
