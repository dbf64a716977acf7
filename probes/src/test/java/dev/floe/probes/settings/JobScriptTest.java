package dev.floe.probes.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class JobScriptTest {
    @Test
    void readsEveryWayToSetAVariable() {
        assertThat(settings("""
                #SBATCH --export=ALL,UCX_A=1,UCX_B=x,y
                export UCX_C="a b" UCX_D='$c' PATH=/bin # UCX_NO=1, isn't it
                UCX_E=5; export UCX_E
                setenv UCX_F 6
                declare -x UCX_G=7
                UCX_H=8 env UCX_I=9 mpiexec -genv UCX_J 10 -x UCX_K=11 \\
                    -mca btl ^tcp floe exec --mca transport shm -Dfloe.mca.x=1 App.java > log 2>&1
                """))
                .containsExactly(
                        "1 UCX UCX_A=1",
                        "1 UCX UCX_B=x,y",
                        "2 UCX UCX_C=a b",
                        "2 UCX UCX_D=$c",
                        "3 UCX UCX_E=5",
                        "4 UCX UCX_F=6",
                        "5 UCX UCX_G=7",
                        "6 UCX UCX_H=8",
                        "6 UCX UCX_I=9",
                        "6 UCX UCX_J=10",
                        "6 UCX UCX_K=11",
                        "7 OMPI btl=^tcp",
                        "7 FLOE transport=shm",
                        "7 FLOE x=1");
    }

    @Test
    void expandsOnlyWhatTheScriptItselfSays() {
        assertThat(settings("""
                N=4k
                OPTIONS="--mca pml ob1"
                export UCX_A=$N UCX_B=${UNSET:-2} UCX_C=$UNSET UCX_D=$(echo "a b" | wc -c) UCX_E=`date +%s`
                cat <<'END'
                export UCX_NO=it's text
                END
                echo --mca not this
                mpirun $OPTIONS ./app
                """))
                .containsExactly(
                        "3 UCX UCX_A=4k",
                        "3 UCX UCX_B=2",
                        "3 UCX UCX_C=null",
                        "3 UCX UCX_D=null",
                        "3 UCX UCX_E=null",
                        "8 OMPI pml=ob1");
    }

    @Test
    void onlyASettingThatLosesIsShadowed() {
        assertThat(shadowedLines("export UCX_A=1\nexport UCX_A=2\n./app")).containsExactly(1);
        assertThat(shadowedLines("export OMPI_MCA_pml=ucx\nmpirun --mca pml ob1 app"))
                .containsExactly(1);
        assertThat(shadowedLines("export UCX_A=1\n./app\nexport UCX_A=2\n./app"))
                .isEmpty();
        assertThat(shadowedLines("if true; then\nexport UCX_A=1\nelse\nexport UCX_A=2\nfi\n./app"))
                .isEmpty();
        assertThat(shadowedLines("case $1 in\na) export UCX_A=1;;\nb) export UCX_A=2;;\nesac\n./app"))
                .isEmpty();
        assertThat(shadowedLines("export UCX_A=1\nunset UCX_A\nUCX_A=2 ./app")).isEmpty();
        assertThat(shadowedLines("export UCX_A=1\nexport UCX_A=$UCX_A,2\n./app"))
                .isEmpty();
    }

    @Test
    void reportsWhatTheShellWouldNotDoAsMeant() {
        assertThat(read("UCX_TLS=tcp\nmpirun --mca btl=self app\nexport UCX_A = 1\necho 'open").findings)
                .extracting(
                        finding -> finding.place().line() + " " + finding.kind().label())
                .containsExactlyInAnyOrder("1 not-exported", "2 syntax", "3 syntax", "4 syntax");
        assertThat(read("set -a\nUCX_TLS=tcp\n./app").findings).isEmpty();
    }

    @Test
    void exportingEndsWhereTheScriptEndsIt() {
        assertThat(read("""
                set -a
                UCX_A=1
                set +a
                UCX_A=2
                UCX_B=1
                set +o allexport
                UCX_C=1
                export UCX_D=1
                unset UCX_D
                UCX_D=2
                ./app
                """).findings)
                .extracting(
                        finding -> finding.place().line() + " " + finding.kind().label())
                .containsExactly("5 not-exported", "7 not-exported", "10 not-exported");
    }

    @Test
    void aVeryLongCommandIsRead() {
        assertThat(settings("! ".repeat(50_000) + "srun --export=" + "A=1,".repeat(50_000) + "UCX_A=1"))
                .containsExactly("1 UCX UCX_A=1");
    }

    @Test
    void anyTextIsReadToItsEnd() {
        String[] pieces =
                "export |UCX_A|=|$|{|}|(|)|`|'|\"|\\|\n| |#|<<|END|--mca |-genv |setenv |-Dfloe.mca.|;|x".split("\\|");
        Random random = new Random(7);
        for (int round = 0; round < 3000; round++) {
            StringBuilder script = new StringBuilder();
            random.ints(random.nextInt(14), 0, pieces.length).forEach(piece -> script.append(pieces[piece]));
            long lines = script.chars().filter(c -> c == '\n').count() + 1;
            assertThat(read(script.toString()).all)
                    .as(script.toString())
                    .allMatch(setting ->
                            setting.place().line() >= 1 && setting.place().line() <= lines);
        }
    }

    private static Assignments read(String script) {
        Assignments gathered = new Assignments();
        JobScript.read("job.sh", script, Set.of(), gathered);
        return gathered;
    }

    private static List<String> settings(String script) {
        return read(script).all.stream()
                .map(one -> one.place().line() + " " + one.product() + " " + one.name() + "=" + one.value())
                .toList();
    }

    private static List<Integer> shadowedLines(String script) {
        Rules lenient = _ -> List.of();
        return OverriddenSettings.find(EffectiveSettings.of(read(script), _ -> lenient)).stream()
                .map(finding -> finding.place().line())
                .toList();
    }
}
