package dev.floe.cli.triage;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Cli;
import dev.floe.engine.fault.Faults;
import dev.floe.probes.debug.CoreFile;
import dev.floe.probes.os.Program;
import dev.floe.probes.symbols.SourceFrame;
import dev.floe.probes.symbols.SymbolTable;
import dev.floe.probes.symbols.Symbolizer;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Crashes small programs under the real tools, and reads what those print. */
class RealCrashesIT {
    private static final Map<String, String> LOOPBACK =
            Map.of("UCX_NET_DEVICES", "lo", "PMIX_MCA_ptl_base_if_include", "lo", "FI_TCP_IFACE", "lo");

    @TempDir
    static Path folder;

    @BeforeAll
    static void build() throws IOException {
        Needs.program("gcc");
        Needs.program("addr2line");
        Files.writeString(folder.resolve("boom.c"), """
                static inline __attribute__((always_inline)) void store(volatile int *p) { *p = 1; }
                static void hidden(int *p) { store(p); }
                void crash_here(int *p) {
                    hidden(p);
                }
                static void last(void) {}
                """);
        Files.writeString(
                folder.resolve("app.c"), "void crash_here(int *);\nint main(void) { crash_here((int *) 8); }\n");
        Files.writeString(folder.resolve("mpi.c"), """
                #include <mpi.h>
                #include <stdio.h>
                #include <string.h>
                void crash_here(int *);
                /* MPICH removes its files in MPI_Finalize, which a rank that crashes never reaches. */
                static void remove_own_shared_memory(void) {
                    char line[4096];
                    FILE *maps = fopen("/proc/self/maps", "r");
                    while (fgets(line, sizeof line, maps)) {
                        char *file = strstr(line, "/dev/shm/mpich_");
                        if (file) remove(strtok(file, "\\n"));
                    }
                }
                int main(int argc, char **argv) {
                    MPI_Init(&argc, &argv);
                    MPI_Barrier(MPI_COMM_WORLD);
                    remove_own_shared_memory();
                    if (argc > 1) MPI_Send(0, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
                    crash_here((int *) 8);
                }
                """);
        shell(
                "gcc -g -shared -fPIC boom.c -o libboom.so && gcc -g -no-pie app.c -L. -lboom -Wl,-rpath,\"$PWD\" -o app");
    }

    @Test
    void resolvesUcxFramesWithInlinedCalls() throws IOException {
        JsonNode result = triage(underUcx("./app"), "--lib-dir", folder.toString());
        assertFault(result, "ucx", "store");
        JsonNode stack = result.at("/groups/0/stack");
        assertThat(stack.findValuesAsText("function")).startsWith("store", "hidden", "crash_here", "main");
        assertThat(stack.findValuesAsText("line")).startsWith("1", "2", "4", "2");
        assertThat(stack.findValuesAsText("inlined")).startsWith("true", "false");
    }

    @Test
    void usesASysrootAndRefusesAnotherBuild() throws IOException {
        String log = underUcx("./app").replace(folder + "/", "/far/away/");
        assertThat(triage(log).at("/reports/0/location").asText()).startsWith("libboom.so+0x");
        assertFault(triage(log), "ucx", "crash_here");
        shell(
                "mkdir -p root/far/away other && cp libboom.so root/far/away && gcc -g -O2 -shared -fPIC boom.c -o other/libboom.so");
        assertFault(triage(log, "--sysroot", folder.resolve("root").toString()), "ucx", "store");
        assertFault(triage(log, "--lib-dir", folder.resolve("other").toString()), "ucx", "crash_here");
    }

    @Test
    void addr2lineDoesNotNameStrippedFunctions() throws IOException {
        shell("gcc -s -shared -fPIC boom.c -o libstripped.so");
        SymbolTable symbols = SymbolTable.of(folder.resolve("libboom.so"));
        long exported = symbols.addressOf("crash_here").orElseThrow();
        List<Long> addresses = List.of(exported, symbols.addressOf("last").orElseThrow());
        Symbolizer addr2line = new Symbolizer(new Program(Needs.program("addr2line")));
        assertThat(addr2line.resolve(folder.resolve("libstripped.so"), addresses))
                .isEqualTo(Map.of(exported, List.of(new SourceFrame("crash_here", null, 0))));
    }

    @Test
    void demanglesCpp() throws IOException {
        Needs.program("c++filt");
        shell("gcc -rdynamic -Dcrash_here=_ZN4mesh4GridIiE6refineEPi app.c boom.c -o mangled");
        assertFault(triage(underUcx("./mangled"), "--no-resolve"), "ucx", "mesh::Grid<int>::refine");
    }

    @Test
    void groupsTheRanksOfOpenMpi() throws IOException {
        Path prefix = buildWith("ompi");
        // The launcher kills the second rank at the first one's death, so each job has one.
        String job = prefix + "/bin/mpirun --allow-run-as-root --mca pml ob1 --mca btl self --output tag -n 1 ./ompi;";
        JsonNode result = triage(shell(job + job));
        assertThat(result.at("/reports/1/rank").asText()).isEqualTo("0");
        assertThat(result.get("groups").findValuesAsText("count")).containsExactly("2");
        assertThat(result.get("reports").findValuesAsText("frame")).containsExactly("store", "store");
    }

    @Test
    void readsMpichAndHydra() throws IOException {
        String job = buildWith("mpich") + "/bin/mpiexec -l -n 1 ./mpich";
        JsonNode error = triage(shell(job + " send"));
        assertThat(error.get("reports").findValuesAsText("format")).containsExactly("mpich");
        assertThat(error.at("/reports/0/frame").asText()).endsWith("_Send");
        assertThat(triage(shell(job)).at("/reports/0/signal").asText()).isEqualTo("SIGSEGV");
    }

    @Test
    void readsGdbAndItsCoreDump() throws IOException {
        Needs.program("gdb");
        String session = shell("gdb -nx -batch -ex run -ex bt -ex 'print $_siginfo' -ex 'gcore dump' ./app");
        assertFault(triage(session), "gdb", "store");
        String core = folder.resolve("dump").toString();
        assertFault(
                Cli.json(Cli.call(
                        "triage", "--json", "--exe", folder.resolve("app").toString(), core)),
                "gdb",
                "store");
        assertFault(Cli.json(Cli.call("triage", "--json", core)), "gdb", "store");

        Path program = folder.resolve("app");
        Path moved =
                Files.move(program, Files.createDirectory(folder.resolve("bin")).resolve("app"));
        try {
            assertThat(Cli.call("triage", core).err())
                    .contains("is a core dump of " + program.getParent().toRealPath(), "--exe");
            assertFault(
                    Cli.json(Cli.call(
                            "triage",
                            "--json",
                            "--lib-dir",
                            folder.resolve("bin").toString(),
                            core)),
                    "gdb",
                    "store");
        } finally {
            Files.move(moved, program);
        }
        assertDamageIsSurvived(Files.readAllBytes(Path.of(core)));
    }

    private void assertDamageIsSurvived(byte[] core) throws IOException {
        Path file = folder.resolve("damaged");
        assertThat(new CoreFile(Files.write(file, core)).describe()).matches("pid \\d+: SIGSEGV .*");
        assertThat(new CoreFile(Files.write(file, Arrays.copyOf(core, 40))).describe())
                .isEqualTo("a process");
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            byte[] damaged = core.clone();
            // gdb writes the headers first and the notes last.
            for (int i = 0; i < 40; i++)
                damaged[i % 8 == 0 ? 16 + random.nextInt(1000) : core.length - 1 - random.nextInt(30_000)] =
                        (byte) random.nextInt();
            assertThat(new CoreFile(Files.write(file, damaged)).describe()).containsAnyOf("pid ", "a process");
        }
    }

    @Test
    void readsValgrind() throws IOException {
        Needs.program("valgrind");
        assertFault(triage(shell("valgrind ./app")), "valgrind", "store");
    }

    @Test
    void readsAddressSanitizer() throws IOException {
        assertFault(triage(shell("gcc -g -fsanitize=address app.c boom.c -o checked && ./checked")), "asan", "store");
    }

    @Test
    void readsGfortran() throws IOException {
        Needs.program("gfortran");
        Files.writeString(folder.resolve("solver.f90"), """
                subroutine step()
                  integer, pointer :: cell => null()
                  cell = 1
                end
                call step()
                end
                """);
        JsonNode reports =
                triage(shell("gfortran -g solver.f90 -o solver && ./solver")).get("reports");
        assertThat(reports.findValuesAsText("format")).containsExactly("gfortran");
        assertThat(reports.at("/0/signal").asText()).isEqualTo("SIGSEGV");
        assertThat(reports.at("/0/source").asText()).endsWith("solver.f90:3");
    }

    @Test
    void joinsAJvmsConsoleAndItsErrorFile() throws IOException {
        Path file = folder.resolve("hs_err.log");
        List<String> java = new ArrayList<>(
                Child.java(CallsTheLibrary.class, folder.resolve("libboom.so").toString()));
        java.addAll(1, List.of("-XX:ErrorFile=" + file, "-XX:-CreateCoredumpOnCrash"));
        JsonNode result = triage(Child.run(Map.of(), java).out(), "--lib-dir", folder.toString(), file.toString());
        assertFault(result, "hs_err", "store");
        assertThat(result.findValuesAsText("function")).contains(CallsTheLibrary.class.getName() + ".main");
    }

    @Test
    void readsFloesOwnReport() throws IOException {
        JsonNode report = triage(
                        Child.run(Map.of("FLOE_DIR", folder.resolve("state").toString()), Child.java(Throws.class))
                                .err())
                .at("/reports/0");
        assertThat(report.get("format").asText()).isEqualTo("floe");
        assertThat(report.get("frame").asText()).isEqualTo(Throws.class.getName() + ".main");
        assertThat(report.at("/messages/0").asText()).contains("IllegalStateException: boom");
    }

    static final class Throws {
        public static void main(String[] arguments) {
            Faults.install();
            throw new IllegalStateException("boom");
        }
    }

    static final class CallsTheLibrary {
        @SuppressWarnings("restricted")
        public static void main(String[] arguments) throws Throwable {
            SymbolLookup library = SymbolLookup.libraryLookup(Path.of(arguments[0]), Arena.global());
            Linker.nativeLinker()
                    .downcallHandle(library.findOrThrow("crash_here"), FunctionDescriptor.ofVoid(ValueLayout.JAVA_LONG))
                    .invokeExact(8L);
        }
    }

    private static void assertFault(JsonNode result, String format, String frame) {
        assertThat(result.get("reports")).as("%s", result).hasSize(1);
        assertThat(List.of("format", "signal", "address", "frame"))
                .map(key -> result.at("/reports/0/" + key).asText())
                .containsExactly(format, "SIGSEGV", "0x8", frame);
    }

    private static String underUcx(String program) {
        return shell("UCX_HANDLE_ERRORS=bt LD_PRELOAD=" + Needs.library("ucx") + "/lib/libucs.so " + program);
    }

    private static Path buildWith(String mpi) {
        Path prefix = Needs.library(mpi);
        shell("gcc -g mpi.c -I%1$s/include -L%1$s/lib -L. -lboom -lmpi -Wl,-rpath,\"$PWD\":%1$s/lib -o %2$s"
                .formatted(prefix, mpi));
        return prefix;
    }

    private static String shell(String script) {
        return Child.run(
                        LOOPBACK,
                        List.of("sh", "-c", "cd \"$0\" && ulimit -c 0 && exec 2>&1; " + script, folder.toString()))
                .out();
    }

    private static JsonNode triage(String log, String... options) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "triage",
                "--json",
                Files.writeString(folder.resolve("crash.log"), log).toString()));
        arguments.addAll(List.of(options));
        Child.Result result = Cli.call(arguments.toArray(String[]::new));
        assertThat(result.status()).as(log).isEqualTo(1);
        return Cli.json(result);
    }
}
