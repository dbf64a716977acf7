package dev.floe.cli.info;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.Platform;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.probes.host.Host;
import dev.floe.probes.library.OwnCatalog;
import dev.floe.probes.os.OwnFiles;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;

/** The answers about this copy of Floe and this host. */
final class HostSections {
    private HostSections() {}

    static Section version() {
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("library", "Floe");
        facts.put("version", built("version"));
        facts.put("path", OwnFiles.codeOf(FloeException.class).toString());
        facts.put("java", System.getProperty("java.vendor") + " " + Runtime.version());
        return Section.facts("version", facts);
    }

    static Section build() {
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("version", built("version"));
        facts.put("javaRelease", built("release"));
        facts.put("maven", built("maven"));
        facts.put("javaHome", System.getProperty("java.home"));
        facts.put("virtualMachine", System.getProperty("java.vm.name") + " " + System.getProperty("java.vm.version"));
        facts.put("flightRecorder", ModuleLayer.boot().findModule("jdk.jfr").isPresent());
        OwnCatalog.components().forEach((framework, names) -> facts.put(framework + "Components", names));
        return Section.facts("build", facts);
    }

    static Section system() {
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("host", Platform.hostName());
        facts.put("kernel", System.getProperty("os.name") + " " + System.getProperty("os.version"));
        facts.put("architecture", System.getProperty("os.arch"));
        facts.put("cpuVendor", Host.cpuVendor());
        facts.put("cpuModel", Host.cpuModel());
        facts.put("cpusOnline", Host.onlineCpus());
        facts.put("cpusAllowed", Host.allowedCpus());
        Host.cpuQuota().ifPresent(quota -> facts.put("cpuQuota", quota));
        facts.put("caches", Host.caches());
        facts.put("numaNodes", Host.numaNodes());
        facts.put("clockSource", Host.clockSource());
        facts.put("memoryBytes", Host.memoryBytes());
        facts.put("sharedMemoryFreeBytes", new File("/dev/shm").getUsableSpace());
        facts.put("rdmaDevices", Host.rdmaDevices());
        facts.put("stateFolder", FloeDirectory.path().toString());
        return Section.facts("system", facts);
    }

    private static String built(String key) {
        Properties properties = new Properties();
        try (InputStream in = HostSections.class.getResourceAsStream("build.properties")) {
            if (in != null) properties.load(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String value = properties.getProperty(key, "$");
        return value.startsWith("$") ? "unknown (not built by Maven)" : value;
    }
}
