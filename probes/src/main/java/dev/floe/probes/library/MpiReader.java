package dev.floe.probes.library;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.floe.engine.api.FloeException;
import dev.floe.probes.library.LibraryReport.Category;
import dev.floe.probes.library.LibraryReport.PerformanceVariable;
import dev.floe.probes.library.Parameter.Choice;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** Reads any MPI through MPI_T, without MPI_Init. An index that the library calls invalid is skipped. */
final class MpiReader {
    // Open MPI copies a string value without regard to the count that it announced.
    private static final int TEXT_BYTES = 256 * 1024;

    private final CLibrary mpi;
    private final MemorySegment name = Arena.global().allocate(TEXT_BYTES, 8);
    private final MemorySegment help = Arena.global().allocate(TEXT_BYTES, 8);
    private final MemorySegment value = Arena.global().allocate(TEXT_BYTES, 8);
    private final Map<Integer, String> categoryOfVariable = new HashMap<>();

    MpiReader(CLibrary mpi) {
        this.mpi = mpi;
    }

    LibraryReport read() {
        mpi.call("MPI_Get_library_version", help, CLibrary.cell());
        List<String> build = new ArrayList<>(help.getString(0)
                .lines()
                .map(line -> line.replaceAll("\\s+", " ").strip())
                .toList());
        String version = CLibrary.versionIn(String.join(" ", build));
        mpi.require("MPI_T_init_thread", 0, CLibrary.cell());
        MpiAbi abi = abi();
        build.add("ABI: " + abi.name());
        List<Category> categories = categories();
        List<Parameter> variables = variables(abi);
        List<LibraryReport.Provider> components = variables.stream()
                .filter(variable -> variable.name().endsWith("_major_version"))
                .map(variable -> new LibraryReport.Provider(variable.framework() + "/" + variable.component(), "", ""))
                .distinct()
                .toList();

        return new LibraryReport(
                version, build, variables, performanceVariables(abi), categories, components, Map.of());
    }

    private MpiAbi abi() {
        for (int index = 0; index < count("cvar"); index++) {
            Info info = new Info();
            if (info.read(index)) return MpiAbi.of(mpi, integer(info.verbosity));
        }
        throw new FloeException("it has no MPI_T control variables");
    }

    private List<Parameter> variables(MpiAbi abi) {
        List<Parameter> variables = new ArrayList<>();
        int count = count("cvar");
        for (int index = 0; index < count; index++) {
            Info info = new Info();
            if (!info.read(index)) continue;
            String fullName = name.getString(0);
            String type = abi.type(info.datatype.get(JAVA_LONG, 0));
            Parameter variable = new Parameter(
                    fullName,
                    integer(info.binding) == abi.noObject() ? value(index, type) : "",
                    isInEnvironment(fullName) ? "environment" : "default",
                    type.equals("char") ? "string" : type,
                    abi.level(integer(info.verbosity)),
                    abi.scope(integer(info.scope)),
                    categoryOfVariable.getOrDefault(index, "base").toLowerCase(Locale.ROOT),
                    "base",
                    help.getString(0).strip(),
                    choices(info.enumeration.get(JAVA_LONG, 0)),
                    false,
                    false,
                    List.of(),
                    null);
            variables.add(mpi.has("mca_base_var_dump") ? McaDetails.add(mpi, index, variable) : variable);
        }
        return variables;
    }

    private static boolean isInEnvironment(String variable) {
        return Library.MPICH.environmentPrefixes().stream()
                .anyMatch(prefix -> System.getenv(variable.replace("MPIR_CVAR_", prefix)) != null);
    }

    private String value(int index, String type) {
        MemorySegment handle = CLibrary.cell();
        MemorySegment count = CLibrary.cell();
        if (mpi.callInt("MPI_T_cvar_handle_alloc", index, 0, handle, count) != 0) return "";
        value.set(JAVA_LONG, 0, 0);
        if (mpi.callInt("MPI_T_cvar_read", handle.get(JAVA_LONG, 0), value) != 0) return "";
        if (type.equals("char")) return value.getString(0);
        StringJoiner elements = new StringJoiner(":");
        for (int i = 0; i < integer(count); i++) elements.add(element(type, i));
        return elements.toString();
    }

    private String element(String type, int i) {
        return switch (type) {
            case "int", "int32_t" -> Integer.toString(value.getAtIndex(JAVA_INT, i));
            case "unsigned", "uint32_t" -> Integer.toUnsignedString(value.getAtIndex(JAVA_INT, i));
            case "count", "long", "int64_t" -> Long.toString(value.getAtIndex(JAVA_LONG, i));
            case "double" -> Double.toString(value.getAtIndex(JAVA_DOUBLE, i));
            case "c_bool" -> Boolean.toString(value.getAtIndex(JAVA_BYTE, i) != 0);
            default -> Long.toUnsignedString(value.getAtIndex(JAVA_LONG, i));
        };
    }

    private List<Choice> choices(long enumeration) {
        MemorySegment count = CLibrary.cell();
        if (enumeration == 0 || mpi.callInt("MPI_T_enum_get_info", enumeration, count, value, room()) != 0)
            return List.of();
        List<Choice> choices = new ArrayList<>();
        for (int i = 0; i < integer(count); i++) {
            MemorySegment number = CLibrary.cell();
            if (mpi.callInt("MPI_T_enum_get_item", enumeration, i, number, value, room()) == 0) {
                choices.add(new Choice(integer(number), value.getString(0)));
            }
        }
        return choices;
    }

    private List<PerformanceVariable> performanceVariables(MpiAbi abi) {
        List<PerformanceVariable> variables = new ArrayList<>();
        for (int index = 0; index < count("pvar"); index++) {
            Info info = new Info();
            MemorySegment kind = CLibrary.cell();
            MemorySegment readOnly = CLibrary.cell();
            MemorySegment continuous = CLibrary.cell();
            int status = mpi.callInt(
                    "MPI_T_pvar_get_info",
                    index,
                    name,
                    room(),
                    info.verbosity,
                    kind,
                    info.datatype,
                    info.enumeration,
                    help,
                    room(),
                    info.binding,
                    readOnly,
                    continuous,
                    CLibrary.cell());
            if (status != 0) continue;
            variables.add(new PerformanceVariable(
                    name.getString(0),
                    abi.variableClass(integer(kind)),
                    abi.type(info.datatype.get(JAVA_LONG, 0)),
                    abi.level(integer(info.verbosity)),
                    integer(readOnly) != 0,
                    integer(continuous) != 0,
                    help.getString(0).strip()));
        }
        return variables;
    }

    private List<Category> categories() {
        List<Category> categories = new ArrayList<>();
        for (int index = 0; index < count("category"); index++) {
            MemorySegment cvars = CLibrary.cell();
            MemorySegment pvars = CLibrary.cell();
            MemorySegment children = CLibrary.cell();
            help.set(JAVA_BYTE, 0, (byte) 0);
            if (mpi.callInt("MPI_T_category_get_info", index, name, room(), help, room(), cvars, pvars, children) != 0)
                continue;
            Category category = new Category(
                    name.getString(0),
                    integer(cvars),
                    integer(pvars),
                    integer(children),
                    help.getString(0).strip());
            categories.add(category);
            if (mpi.callInt("MPI_T_category_get_cvars", index, category.variables(), value) != 0) continue;
            for (int i = 0; i < category.variables(); i++) {
                categoryOfVariable.put(value.getAtIndex(JAVA_INT, i), category.name());
            }
        }
        return categories;
    }

    private int count(String kind) {
        MemorySegment count = CLibrary.cell();
        mpi.call("MPI_T_" + kind + "_get_num", count);
        return integer(count);
    }

    private static MemorySegment room() {
        return Arena.global().allocateFrom(JAVA_INT, 16 * 1024);
    }

    private static int integer(MemorySegment cell) {
        return cell.get(JAVA_INT, 0);
    }

    /** What MPI_T tells about a variable besides its name and help. */
    private final class Info {
        final MemorySegment verbosity = CLibrary.cell();
        final MemorySegment datatype = CLibrary.cell();
        final MemorySegment enumeration = CLibrary.cell();
        final MemorySegment binding = CLibrary.cell();
        final MemorySegment scope = CLibrary.cell();

        Info() {
            // A variable without help leaves the buffer as it was.
            help.set(JAVA_BYTE, 0, (byte) 0);
        }

        boolean read(int index) {
            return mpi.callInt(
                            "MPI_T_cvar_get_info",
                            index,
                            name,
                            room(),
                            verbosity,
                            datatype,
                            enumeration,
                            help,
                            room(),
                            binding,
                            scope)
                    == 0;
        }
    }
}
