package dev.floe.probes.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.floe.engine.api.FloeException;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibraryProbeIT {
    @TempDir
    Path folder;

    @Test
    void ucxListsWhatItsOwnToolLists() {
        Path prefix = Needs.library("ucx");
        LibraryReport report = probe(Library.UCX, prefix).read();

        // Some times are printed by way of the CPU's frequency, which each process measures anew.
        List<String> expected = tool(prefix, "ucx_info", "-c").stream()
                .map(LibraryProbeIT::withoutTimes)
                .toList();
        assertThat(expected).hasSizeGreaterThan(300);
        assertThat(report.variables().stream()
                        .filter(variable -> !variable.hidden())
                        .map(variable -> withoutTimes(variable.name() + "=" + variable.value())))
                .containsExactlyInAnyOrderElementsOf(expected);
        assertThat(named(report, "UCX_ERROR_SIGNALS").source()).isEqualTo("default");
        assertThat(named(report, "UCX_SYSV_FIFO_SIZE").synonyms()).containsExactly("UCX_MM_FIFO_SIZE");
        assertThat(report.providers()).extracting(LibraryReport.Provider::name).contains("self", "posix");
    }

    @Test
    void ucxSettingsThatWouldKillTheJvmAreShownAsTheUserSetThem() {
        Map<String, String> settings = Map.of("UCX_HANDLE_ERRORS", "bt,freeze", "UCX_MM_FIFO_SIZE", "64");
        String[] trials = {"UCX_ZCOPY_THRESH=2048", "UCX_ZCOPY_THRESH=1.5k"};
        LibraryReport report =
                probe(Library.UCX, Needs.library("ucx")).with(settings).read(trials);

        assertThat(named(report, "UCX_HANDLE_ERRORS").value()).isEqualTo("bt,freeze");
        assertThat(named(report, "UCX_POSIX_FIFO_SIZE"))
                .extracting(Parameter::value, Parameter::source)
                .containsExactly("64", "environment");
        assertThat(report.readings()).isEqualTo(Map.of("UCX_ZCOPY_THRESH=2048", "2K"));
    }

    @Test
    void openMpiCoversOmpiInfo() {
        Path prefix = Needs.library("ompi");
        LibraryReport report = probe(Library.OMPI, prefix)
                .with(Map.of("OMPI_MCA_btl_tcp_eager_limit", "2k"))
                .read();

        List<String> levels = tool(prefix, "ompi_info", "--all", "--parsable").stream()
                .map(line -> line.split(":"))
                .filter(fields -> fields.length == 7 && fields[3].equals("param") && fields[5].equals("level"))
                .map(fields -> fields[4] + " " + fields[6])
                .toList();
        assertThat(levels).hasSizeGreaterThan(500);
        assertThat(report.variables().stream().map(variable -> variable.name() + " " + variable.level()))
                .containsAll(levels);
        assertThat(named(report, "btl_tcp_eager_limit"))
                .extracting(
                        Parameter::value,
                        Parameter::source,
                        Parameter::framework,
                        Parameter::component,
                        Parameter::type)
                .containsExactly("2048", "environment", "btl", "tcp", "size_t");
        assertThat(named(report, "btl_vader_eager_limit").synonymOf()).isEqualTo("btl_sm_eager_limit");
        assertThat(report.performanceVariables())
                .extracting(LibraryReport.PerformanceVariable::kind)
                .contains("counter")
                .doesNotContain("unknown");
        assertThat(report.categories()).extracting(LibraryReport.Category::name).contains("opal_btl_tcp");
    }

    @Test
    void prrteAndPmixEachOwnTheVariablesThatTheirPrefixSets() throws IOException {
        Files.createDirectory(folder.resolve(".prte"));
        Files.writeString(folder.resolve(".prte/mca-params.conf"), "plm_ssh_args = -x\n");
        PrrteReport found = probe(Library.OMPI, Needs.library("ompi"))
                .with(Map.of(
                        "HOME", folder.toString(),
                        "PRTE_MCA_prte_ssh_agent", "rsh",
                        "PRTE_MCA_pmix_server_verbose", "0",
                        "PMIX_MCA_ptl_base_max_retries", "7",
                        "PRTE_MCA_pmix_max_events", "9"))
                .launcher()
                .orElseThrow();

        assertThat(List.of(found.prrte().version(), found.pmix().version()))
                .allMatch(text -> text.matches("\\d+\\.\\d+.*"));
        assertThat(found.prrte().variables())
                .extracting(Parameter::name, Parameter::value, Parameter::source)
                .contains(
                        tuple("plm_ssh_agent", "rsh", "environment"),
                        tuple("pmix_server_verbose", "0", "environment"),
                        tuple("plm_ssh_args", "-x", "file"),
                        tuple("rmaps_default_mapping_policy", "", "default"));
        assertThat(found.pmix().variables())
                .extracting(Parameter::name, Parameter::value)
                .contains(tuple("ptl_base_max_retries", "7"), tuple("pmix_max_events", "512"));
        assertThat(found.prrte().variables())
                .extracting(Parameter::name)
                .doesNotContain("gds", "pif", "pmix_max_events");
        assertThat(found.pmix().variables())
                .extracting(Parameter::name)
                .contains("gds", "pif")
                .doesNotContain("plm");
    }

    @Test
    void bothAbisOfMpichGiveTheSameVariables() {
        Path prefix = Needs.library("mpich");
        Map<String, String> settings = Map.of("MPICH_BARRIER_DISSEM_KVAL", "5");
        LibraryReport own = probe(Library.MPICH, prefix).with(settings).read();
        LibraryReport standard = probe(Library.MPICH, prefix.resolve("lib/libmpi_abi.so"))
                .with(settings)
                .read();

        assertThat(own.build()).contains("ABI: MPICH");
        assertThat(standard.build()).contains("ABI: standard");
        assertThat(standard.variables()).hasSizeGreaterThan(300).isEqualTo(own.variables());
        assertThat(own.variables())
                .noneMatch(variable ->
                        variable.type().equals("unknown") || variable.scope().equals("unknown"));
        assertThat(named(own, "MPIR_CVAR_BARRIER_DISSEM_KVAL"))
                .extracting(
                        Parameter::value, Parameter::source, Parameter::scope, Parameter::framework, Parameter::level)
                .containsExactly("5", "environment", "all_eq", "collective", 1);
    }

    @Test
    void libfabricListsProvidersAndParameters() {
        Map<String, String> settings = Map.of("FI_PROVIDER", "tcp", "FI_TCP_IFACE", "lo");
        LibraryReport report =
                probe(Library.OFI, Needs.library("ofi")).with(settings).read();

        assertThat(report.providers())
                .anyMatch(provider ->
                        provider.name().equals("tcp") && provider.detail().contains("FI_EP_RDM"));
        assertThat(named(report, "FI_TCP_IFACE"))
                .extracting(Parameter::value, Parameter::source, Parameter::type)
                .containsExactly("lo", "environment", "string");
    }

    @Test
    void aLibraryThatCrashesIsReported() throws IOException {
        compile("__attribute__((constructor)) static void start(void) { *(volatile int *) 0 = 1; }");
        assertThatThrownBy(probe(Library.UCX, folder)::read)
                .isInstanceOf(FloeException.class)
                .hasMessageContaining("crashed with SIGSEGV in [libucp.so.0+");
    }

    @Test
    void aLibraryThatHangsIsEnded() throws IOException {
        compile("int pause(void); __attribute__((constructor)) static void start(void) { for (;;) pause(); }");
        LibraryProbe probe = new LibraryProbe(Installation.require(Library.UCX, folder), Duration.ofMillis(500));

        assertThatThrownBy(probe::read).hasMessageContaining("no answer within 500 ms");
        assertThat(ProcessHandle.current().children())
                .noneMatch(child -> child.info().commandLine().orElse("").contains(folder.toString()));
    }

    @Test
    void aMissingOrBrokenLibrarySaysWhere() throws IOException {
        Files.createDirectory(folder.resolve("lib64"));
        assertThatThrownBy(() -> Installation.require(Library.OFI, folder))
                .hasMessageContainingAll("libfabric.so.1", folder + "/lib64");

        Files.writeString(folder.resolve("lib64/libfabric.so.1"), "not a library");
        assertThatThrownBy(probe(Library.OFI, folder)::read).hasMessageContainingAll("failed", "file too short");
    }

    private static String withoutTimes(String line) {
        return line.replaceAll("[\\d.]+us", "TIME");
    }

    private void compile(String source) throws IOException {
        Path file = Files.writeString(folder.resolve("fake.c"), source);
        List<String> command = List.of(
                Needs.program("gcc").toString(), "-shared", "-fPIC", file.toString(), "-o", folder + "/libucp.so.0");
        assertThat(Child.run(Map.of(), command).status()).isZero();
    }

    private static LibraryProbe probe(Library library, Path prefix) {
        return new LibraryProbe(Installation.require(library, prefix), LibraryProbe.TIME_LIMIT);
    }

    private static Parameter named(LibraryReport report, String name) {
        return report.variables().stream()
                .filter(variable -> variable.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static List<String> tool(Path prefix, String... command) {
        command[0] = prefix.resolve("bin").resolve(command[0]).toString();
        return Child.run(Map.of(), List.of(command)).out().lines().toList();
    }
}
