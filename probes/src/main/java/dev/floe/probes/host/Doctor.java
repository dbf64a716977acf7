package dev.floe.probes.host;

import dev.floe.engine.os.Platform;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Tries everything that Floe and MPI jobs need on this host. */
public final class Doctor {
    private Doctor() {}

    /** Looks for the native libraries under each prefix, or with none in the usual places. */
    public static List<Checkup> examine(List<Path> prefixes) {
        Platform.require();
        var libraries = CompletableFuture.supplyAsync(() -> LibraryCheckups.all(prefixes), Thread::startVirtualThread);
        List<Checkup> checkups = new ArrayList<>(List.of(
                DebuggingCheckups.jdk(),
                StorageCheckups.sharedMemory(),
                StorageCheckups.stateFolder(),
                StorageCheckups.leftovers(),
                LimitCheckups.lockedMemory(),
                LimitCheckups.descriptors(),
                LimitCheckups.cpus(Host.onlineCpus(), Host.allowedCpus(), Host.cpuQuota()),
                NetworkCheckups.loopback(),
                NetworkCheckups.interfaces()));
        checkups.addAll(DebuggingCheckups.all());
        checkups.addAll(libraries.join());
        return checkups;
    }
}
