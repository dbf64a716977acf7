package dev.floe.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Cli;
import dev.floe.cli.Main;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorIT {
    @TempDir
    Path folder;

    @Test
    void findsALauncherThatDoesNotMatchTheLibrary() {
        Path mpich = Needs.library("mpich");
        Map<String, String> environment = Map.of("PATH", Needs.library("ompi") + "/bin", "FLOE_DIR", folder.toString());
        Child.Result result = Cli.run(environment, "doctor", "--json", "--prefix", mpich.toString());

        assertThat(result.status()).isEqualTo(1);
        assertThat(line(result, "mpirun"))
                .startsWith("problem")
                .contains("Open MPI", "does not match MPICH", mpich + "/bin");
        assertThat(line(result, "MPICH")).startsWith("ok").contains("loads from " + mpich);
        assertThat(line(result, "gdb")).startsWith("warning").contains("Install gdb");
        assertThat(line(result, "state folder")).startsWith("ok");
        assertThat(Cli.json(result))
                .allMatch(row -> row.get("status").asText().equals("ok")
                        == row.get("advice").asText().isEmpty());
    }

    @Test
    void everyPrefixIsTriedAndALauncherMayMatchAnyOfThem() {
        Path mpich = Needs.library("mpich");
        Path ompi = Needs.library("ompi");
        Map<String, String> environment = Map.of("PATH", ompi + "/bin", "FLOE_DIR", folder.toString());
        Child.Result result =
                Cli.run(environment, "doctor", "--json", "--prefix", mpich.toString(), "--prefix", ompi.toString());

        assertThat(line(result, "mpirun")).startsWith("ok");
        assertThat(result.out())
                .contains(
                        mpich + "/lib/libmpi.so",
                        ompi + "/lib/libmpi.so",
                        mpich + "/lib/libucp.so",
                        ompi + "/lib/libucp.so");
    }

    @Test
    void findsWhatACrampedContainerLacks() {
        Needs.root();
        Needs.program("ip");
        Needs.program("gdb");
        String unshare = Needs.program("unshare").toString();
        Needs.that(Child.run(Map.of(), List.of(unshare, "-mn", "true")).status() == 0, "mount and network namespaces");
        String cramp = """
                set -e
                mount -t tmpfs -o size=1m tmpfs /dev/shm
                touch /dev/shm/sm_segment.host.0.1.0
                ip link add docker0 type veth peer name other
                ip address add 172.17.0.1/16 dev docker0
                ulimit -n 512
                exec taskset -c "$(sed -n 's/^Cpus_allowed_list:\\s*\\([0-9]*\\).*/\\1/p' /proc/self/status)" "$@"
                """;
        List<String> command = new ArrayList<>(List.of(unshare, "-mn", "sh", "-c", cramp, "sh"));
        command.addAll(Child.java(Main.class, "doctor", "--json", "--prefix", folder.toString()));
        // The JVM of the trial is small, and could not start with the user's options.
        Child.Result result = Child.run(Map.of("FLOE_DIR", "/dev/shm", "JAVA_TOOL_OPTIONS", "-Xms300m"), command);

        assertThat(result.status()).as(result.err()).isEqualTo(1);
        assertThat(line(result, "shared memory")).startsWith("problem").contains("is full", "--shm-size");
        assertThat(line(result, "state folder")).startsWith("problem").contains("shared by all users");
        assertThat(line(result, "leftovers")).startsWith("warning").contains("sm_segment.host.0.1.0");
        assertThat(line(result, "descriptors")).startsWith("warning").contains("512");
        assertThat(line(result, "CPUs")).startsWith("warning");
        assertThat(line(result, "loopback")).startsWith("problem").contains("ip link set lo up");
        assertThat(line(result, "interfaces")).startsWith("warning").contains("docker0");
        assertThat(line(result, "single copy")).startsWith("ok");
        assertThat(line(result, "gdb")).startsWith("ok");
    }

    @Test
    void findsThatASandboxForbidsSingleCopyAndTracing() throws IOException {
        Needs.program("gdb");
        Path source = Files.writeString(folder.resolve("sandbox.c"), """
                #include <errno.h>
                #include <linux/filter.h>
                #include <linux/seccomp.h>
                #include <sys/prctl.h>
                #include <sys/syscall.h>
                #include <unistd.h>
                int main(int count, char **words) {
                    struct sock_filter steps[] = {
                        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ptrace, 2, 0),
                        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 1, 0),
                        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
                        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM)};
                    struct sock_fprog filter = {5, steps};
                    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
                    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
                    return execv(words[1], words + 1);
                }
                """);
        String sandbox = folder.resolve("sandbox").toString();
        assertThat(Child.run(Map.of(), List.of(Needs.program("gcc").toString(), source.toString(), "-o", sandbox))
                        .status())
                .isZero();
        List<String> command = new ArrayList<>(List.of(sandbox));
        command.addAll(Child.java(Main.class, "doctor", "--json", "--prefix", folder.toString()));
        Child.Result result = Child.run(Map.of("FLOE_DIR", folder + "/state"), command);

        assertThat(result.status()).as(result.out()).isZero();
        for (String name : List.of("single copy", "ptrace", "gdb")) {
            assertThat(line(result, name)).startsWith("warning").contains("not permitted", "SYS_PTRACE");
        }
    }

    private static String line(Child.Result result, String name) {
        for (JsonNode row : Cli.json(result)) {
            if (row.get("name").asText().equals(name)) {
                return row.get("status").asText() + " " + row.get("summary").asText() + " "
                        + row.get("advice").asText();
            }
        }
        throw new AssertionError("no " + name + " in " + result);
    }
}
