package dev.floe.probes.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.probes.library.McaListing;
import dev.floe.probes.library.Parameter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules across settings, each on both of its sides. No library is loaded: a test names the release. */
class CombinationsTest {
    private static final Map<String, String> DEFAULTS = Map.of(
            "pml_ucx_tls", "rc_verbs,ud_verbs,rc_mlx5,dc_mlx5,ud_mlx5,cuda_ipc,rocm_ipc",
            "mtl_ofi_provider_exclude", "shm,sockets,tcp,udp,rstream,usnic,net",
            "UCX_PROTO_ENABLE", "n");

    /** The finding, a script that has it, and the nearest script that is right. A bar stands for a line's end. */
    @ParameterizedTest
    @CsvSource(delimiterString = " :: ", quoteCharacter = '~', textBlock = """
            error missing-component :: mpirun --mca btl tcp,sm a :: mpirun --mca btl tcp,sm --mca pml ucx a
            error missing-component :: mpirun --mca pml ob1 --mca btl ^tcp,self a :: mpirun --mca pml ob1 --mca btl ^tcp a
            warning missing-component :: mpirun --mca btl ^self a :: mpirun --mca btl ^self --mca pml ^ob1 a
            error missing-component :: mpirun -n 2 --mca pml ob1 --mca btl self a :: mpirun -n 1 --mca pml ob1 --mca btl self a
            error missing-component :: mpirun --mca coll tuned,basic a :: mpirun --mca coll tuned,basic,libnbc a
            error missing-component :: mpirun --mca coll ^basic a :: mpirun --mca coll ^hcoll,han a
            error repeated-option :: mpirun --mca pml ob1 -mca pml ucx a :: mpirun --mca pml ob1 --mca pml ob1 a
            error repeated-option :: O="--mca pml ob1"|mpirun $O --omca pml cm a :: mpirun --mca pml ob1 a : --mca pml cm b
            error repeated-option :: module load openmpi/4.1.5|mpirun --mca pml ob1 --mca pml ob1 a :: mpirun --mca plm_base_verbose 0 --mca plm_base_verbose 0 a
            error repeated-option :: O="--mca pml cm"|O+=" --mca pml ucx"|mpirun $O a :: if x; then O="--mca pml cm"; fi|if y; then O="$O --mca pml ucx"; fi|mpirun $O a
            error exclusive :: ml OpenMPI/4.1.4-GCC-12|mpirun -x A=1 --mca mca_base_env_list B=1 a :: mpirun -x A=1 --mca mca_base_env_list B=1 a
            error exclusive :: export OMPI_MCA_btl_tcp_if_include=a|mpirun --mca btl_tcp_if_exclude b a :: if x; then export OMPI_MCA_btl_tcp_if_include=a; else export OMPI_MCA_btl_tcp_if_exclude=b; fi|mpirun a
            error exclusive :: case $1 in|a) export OMPI_MCA_btl_tcp_if_include=a|mpirun --mca btl_tcp_if_exclude b a;;|esac :: case $1 in|a) export OMPI_MCA_btl_tcp_if_include=a;;|b) mpirun --mca btl_tcp_if_exclude b a;;|esac
            error ruled-out :: UCX_TLS=sm,tcp mpirun --mca pml ucx a :: UCX_TLS=sm,tcp mpirun --mca pml ucx --mca opal_common_ucx_tls any a
            error ruled-out :: UCX_TLS=sm,tcp mpirun --mca pml ucx --mca pml_ucx_tls rc_mlx5 a :: UCX_TLS=sm,rc mpirun --mca pml ucx a
            error ruled-out :: UCX_TLS=^ib,cuda,rocm mpirun --mca pml ucx a :: UCX_TLS=sm,tcp mpirun --mca pml ucx $MPI_FLAGS a
            error ruled-out :: FI_PROVIDER=tcp mpirun --mca pml cm --mca mtl ofi a :: FI_PROVIDER=efa mpirun --mca pml cm --mca mtl ofi a
            error ruled-out :: FI_PROVIDER=efa mpirun --mca pml cm --mca mtl ofi --mca mtl_ofi_provider_include cxi a :: FI_PROVIDER=tcp mpirun --mca pml cm --mca mtl ofi --mca mtl_ofi_provider_include tcp a
            warning ruled-out :: mpirun --mca pml ob1 --mca mtl psm2 a :: mpirun --mca pml ob1 --mca mtl ^psm2 a
            warning ruled-out :: mpirun --mca coll ^hcoll --mca coll_hcoll_enable 1 a :: mpirun --mca coll ^hcoll --mca coll_hcoll_enable 0 a
            warning missing-transport :: UCX_TLS=rc,sm,cuda_ipc mpirun a :: UCX_TLS=rc,sm,cuda_ipc,cuda_copy mpirun a
            warning missing-transport :: UCX_TLS=rc,gdr_copy mpirun a :: UCX_TLS=rc,gdr_copy,cuda mpirun a
            warning missing-transport :: UCX_TLS=rc,rocm_ipc mpirun a :: UCX_TLS=^rocm_ipc mpirun a
            warning missing-transport :: UCX_TLS=rc_mlx5,sm mpirun a :: UCX_TLS=rc_mlx5,ud_mlx5:aux,sm mpirun a
            warning missing-transport :: UCX_TLS=rc_verbs mpirun a :: UCX_TLS=rc_v mpirun a
            error missing-transport :: UCX_TLS=self,cma mpirun -n 2 a :: UCX_TLS=self,cma mpirun -n 1 a
            error missing-transport :: FI_PROVIDER=ofi_rxm mpiexec a :: FI_PROVIDER="verbs;ofi_rxm" mpiexec a
            warning no-gpu-transport :: UCX_TLS=ib mpirun --mca opal_cuda_support 1 a :: UCX_TLS=ib mpirun --mca opal_cuda_support 0 a
            warning no-gpu-transport :: UCX_TLS=^cuda mpirun --mca opal_cuda_support 1 a :: UCX_TLS=^cuda_ipc mpirun --mca opal_cuda_support 1 a
            warning no-gpu-transport :: UCX_TLS=rc,sm mpirun osu_bw D D :: #SBATCH --gres=gpu:1|UCX_TLS=rc,sm mpirun osu_bw H H
            warning no-network :: #SBATCH -N 2|UCX_TLS=sm,self srun a :: #SBATCH -N 2|UCX_TLS=sm,self srun -N 1 a
            warning no-network :: #PBS -l select=4|FI_PROVIDER=shm mpiexec a :: #PBS -l select=4|FI_PROVIDER=shm mpiexec -n 2 a
            warning no-network :: mpirun -H a,b --mca pml ob1 --mca btl self,sm a :: mpirun -n 2 -H a:2,b:2 --mca pml ob1 --mca btl self,sm a
            warning no-network :: UCX_TLS=rc UCX_NET_DEVICES=ib0 mpirun a :: UCX_TLS=rc,tcp UCX_NET_DEVICES=ib0 mpirun a
            warning no-network :: UCX_TLS=tcp UCX_NET_DEVICES=mlx5_0:1 mpirun a :: UCX_TLS=tcp UCX_NET_DEVICES=mlx5_0:1,ib0 mpirun a
            warning needs-switch :: mpirun --mca coll_tuned_bcast_algorithm 3 a :: mpirun --tune f --mca coll_tuned_bcast_algorithm 3 a
            warning needs-switch :: export OMPI_MCA_coll_tuned_bcast_algorithm=3|date :: export OMPI_MCA_coll_tuned_bcast_algorithm=3|date|export OMPI_MCA_coll_tuned_use_dynamic_rules=$X
            error dropped :: OMPI_MCA_rmaps_base_oversubscribe=1 mpirun a :: OMPI_MCA_rmaps_base_oversubscribe=1 mpirun --map-by :OVERSUBSCRIBE a
            error dropped :: mpirun --mca btl self,openib a :: module load mpi/openmpi/4.1.6|mpirun --mca btl self,openib a
            error dropped :: ml openmpi|mpirun --mca osc pt2pt a :: ml hpcx/2.14|mpirun --mca osc pt2pt a
            error repeated-option :: t=$(mpirun --mca pml cm --mca pml ucx a) :: t=$(mpirun --mca pml cm a)$(mpirun --mca pml ucx a)
            warning needs-switch :: export OMPI_MCA_coll_tuned_bcast_algorithm=3|./a :: export OMPI_MCA_coll_tuned_bcast_algorithm=3|floe check "$0"|mpirun --version|srun hostname|./prepare|mpirun --mca coll_tuned_use_dynamic_rules 1 a
            warning misplaced-option :: mpirun -n 2 ./a --mca pml ob1 :: mpirun -n 2 ./a : --mca pml ob1 ./b
            error wrong-prefix :: export PMIx_MCA_gds=hash :: export PMIX_GDS_MODULE=hash
            error wrong-prefix :: OPAL_MCA_btl=self mpirun a :: MPI_MCA_OPTIONS=1 mpirun a
            error wrong-prefix :: mpirun -x ucx_tls=rc a :: export ucx_tls=rc|mpirun -x UCX_TLS=$ucx_tls a
            error wrong-prefix :: export PRRTE_MCA_plm=ssh :: export UCC_TLS=ucp
            error unknown-name :: export FI_CXI_RX_MATCH_MDOE=hybrid :: export FI_CXI_NEW_IN_THE_NEXT_RELEASE=1
            error unknown-name :: export MPICH_GPU_SUPPORT_ENABLE=1 :: export MPICH_GPU_SUPPORT_ENABLED=1
            error unknown-name :: spark-submit --conf spark.executorEnv.UCX_NET_DEVICE=a :: export UCX_TLS=a|spark-submit -c spark.executorEnv.UCX_TLS=b -c spark.yarn.appMasterEnv.UCX_TLS=c
            error syntax :: export FI_PROVIDER=verbs;ofi_rxm :: export FI_PROVIDER='verbs;ofi_rxm'
            warning shadowed :: export UCX_TLS=rc|UCX_TLS=tcp mpirun a :: export UCX_TLS=rc|UCX_TLS=tcp mpirun a|mpirun a
            warning not-exported :: UCX_TLS=rc|mpirun a :: UCX_TLS=rc|mpirun -x UCX_TLS=$UCX_TLS a
            """)
    void aRuleHasTwoSides(String finding, String wrong, String right) {
        assertThat(alarms("5.0.11", wrong.replace('|', '\n'))).as(wrong).containsExactly(finding);
        assertThat(alarms("5.0.11", right.replace('|', '\n'))).as(right).isEmpty();
    }

    @Test
    void everyPairIsExclusive() {
        for (Conflicts.Pair pair : Conflicts.PAIRS) {
            String first = "export " + pair.first() + "=a\n";
            assertThat(alarms("4.1", first + "export " + pair.second() + "=b"))
                    .as(first)
                    .containsExactly("error exclusive");
            assertThat(alarms("4.1", first)).as(first).isEmpty();
        }
    }

    @Test
    void everySwitchIsNeeded() {
        for (Switches.Switch row : Switches.ROWS) {
            String dependent = "export " + realName(row.dependents().pattern()) + "=2\n";
            assertThat(alarms("5", dependent)).as(dependent).containsExactly("warning needs-switch");
            assertThat(alarms("5", dependent + "export " + row.variable() + "=" + row.on()))
                    .as(dependent)
                    .isEmpty();
        }
    }

    @Test
    void everyDroppedVariableIsRightBeforeItsReleaseOrBesideItsSuccessor() {
        Stream.concat(DroppedNames.VARIABLES.stream(), DroppedNames.NOT_PASSED_ON.stream())
                .forEach(row -> {
                    String name = realName(row.name().pattern());
                    String old = "export " + name + "=1\n";
                    String successor = row.successorOf(name).split("=", 2)[0];
                    assertThat(alarms(row.since(), old))
                            .as(old)
                            .containsExactly(row.isVital() ? "error dropped" : "warning deprecated");
                    assertThat(alarms("1.0", old)).as(old).isEmpty();
                    if (!successor.isEmpty())
                        assertThat(alarms(row.since(), old + "export " + successor + "=1"))
                                .as(old)
                                .isEmpty();
                    if (!row.option().isEmpty())
                        assertThat(alarms(row.since(), old + "mpirun " + row.option()))
                                .as(old)
                                .isEmpty();
                });
    }

    @Test
    void everyDroppedComponentMayStillBeExcluded() {
        for (DroppedNames.Component row : DroppedNames.COMPONENTS) {
            String option = "mpirun --mca " + row.framework() + " ";
            assertThat(alarms(row.since(), option + row.name())).as(option).contains("error dropped");
            assertThat(alarms("2.1", option + row.name())).as(option).doesNotContain("error dropped");
            assertThat(alarms(row.since(), option + "^" + row.name()))
                    .as(option)
                    .isEmpty();
        }
        assertThat(alarms("5.0.0", "mpirun --mca btl self,sm a")).isEmpty();
    }

    @Test
    void everyNamedValueIsTakenAndItsMisspellingIsNot() {
        for (NamedValues.Row row : NamedValues.ROWS) {
            String export = "export " + realName(row.variable()) + "=";
            for (String value : List.of(row.values().split(" "))) {
                assertThat(alarms("5", export + value)).as(export + value).isEmpty();
                assertThat(alarms("5", export + value + "x")).as(export + value).containsExactly("error invalid-value");
            }
        }
    }

    @Test
    void whatIsOnlyLikelyIsANote() {
        assertThat(findings("5", "mpirun --mca btl_tcp_if_exclude docker0 a")).containsExactly("note loopback-allowed");
        assertThat(findings("5", "mpirun --mca btl_tcp_if_exclude docker0,lo a"))
                .isEmpty();
        assertThat(findings("5", "mpirun --mca mtl ofi --mca btl ofi a")).containsExactly("note missing-component");
        assertThat(findings("5", "#SBATCH --gpus-per-node=4\nUCX_TLS=rc srun a"))
                .containsExactly("note no-gpu-transport");
        assertThat(findings("5", "mpirun --mca pml ucx --mca btl_tcp_if_include eth0 a"))
                .containsExactly("note unused");
        assertThat(findings("5", "mpirun --mca pml ob1 --mca btl_tcp_if_include eth0 a"))
                .isEmpty();
    }

    @Test
    void aListOfHostsMayBeEmpty() {
        assertThat(alarms("5", "A=\nB=\nmpirun -H $A,$B --mca pml ob1 --mca btl self,sm a"))
                .isEmpty();
    }

    @Test
    void anExportReplacesTheEnvironmentsValue() {
        Inputs inputs = new Inputs(Map.of("UCX_TLS", "sm", "OMPI_MCA_btl_tcp_if_include", "lo"));
        inputs.readEnvironment();
        JobScript.read("job.sh", "export UCX_TLS=rc\nmpirun a", Set.of(), inputs.gathered());
        assertThat(findings("5", inputs.gathered())).isEmpty();
    }

    /** A name that a real release has and that a row's pattern matches, so a row cannot be about a name that never was. */
    private static String realName(String pattern) {
        return Stream.of(Product.values())
                .flatMap(product -> Stream.concat(
                                KnownNames.of(product).all().stream(),
                                product == Product.OMPI
                                        ? KnownNames.of(Product.PRRTE).all().stream()
                                        : Stream.<String>empty())
                        .map(name -> product.mcaPrefix() + name))
                .map(MpichRules::usualSpelling)
                .filter(name -> name.matches(pattern))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No release has " + pattern));
    }

    private static List<String> alarms(String release, String script) {
        return findings(release, script).stream()
                .filter(finding -> !finding.startsWith("note"))
                .toList();
    }

    private static List<String> findings(String release, String script) {
        Assignments gathered = new Assignments();
        JobScript.read("job.sh", script, Set.of(), gathered);
        return findings(release, gathered);
    }

    private static List<String> findings(String release, Assignments gathered) {
        return Checker.check(gathered, product -> new Listing(new UninstalledRules(product, ""), new Release(release)))
                .stream()
                .map(finding ->
                        finding.severity().label() + " " + finding.kind().label())
                .toList();
    }

    private record Listing(Rules names, Release release) implements Rules {
        @Override
        public List<Finding> check(Assignment assignment) {
            return names.check(assignment);
        }

        @Override
        public String variable(String name) {
            return names.variable(name);
        }

        @Override
        public Optional<Parameter> listed(String name) {
            return Optional.ofNullable(DEFAULTS.get(name))
                    .map(value -> McaListing.parse(List.of("mca:a:b:param:" + name + ":value:" + value))
                            .getFirst());
        }
    }
}
