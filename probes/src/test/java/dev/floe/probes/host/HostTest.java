package dev.floe.probes.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostTest {
    @TempDir
    Path root;

    @Test
    void theTightestQuotaOnTheWayUpCounts() throws IOException {
        write("jobs/cpu.max", "150000 100000\n");
        write("jobs/mine/cpu.max", "max 100000\n");
        write("cpu.max", "400000 100000\n");
        assertThat(Host.cpuQuota(root, "0::/jobs/mine")).hasValue(1.5);
    }

    @Test
    void readsTheFirstVersionOfCgroups() throws IOException {
        write("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
        write("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
        assertThat(Host.cpuQuota(root, "4:cpu,cpuacct:/box\n3:memory:/box")).isEmpty();

        write("cpu,cpuacct/box/cpu.cfs_quota_us", "50000\n");
        write("cpu,cpuacct/box/cpu.cfs_period_us", "100000\n");
        assertThat(Host.cpuQuota(root, "4:cpu,cpuacct:/box\n3:memory:/box")).hasValue(0.5);
    }

    @Test
    void warnsOfAQuotaBelowTheVisibleCpus() {
        assertThat(LimitCheckups.cpus("0-15", "0-3,8", OptionalDouble.of(2)).finding())
                .contains("5 of 16", "only 2.0");
        assertThat(LimitCheckups.cpus("0-15", "0-3,8", OptionalDouble.of(5)).status())
                .isEqualTo(Checkup.Status.OK);
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), text);
    }
}
