package dev.floe.engine.fault;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.Clock;
import dev.floe.engine.os.ProcessIdentity.Liveness;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.state.ProcessRow;
import dev.floe.engine.state.StateImage;
import dev.floe.engine.state.StateReader;
import dev.floe.engine.text.Log;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** Lets a rank that waits say, once for each freeze, that a rank of its job on this host is frozen. */
final class FrozenPeers {
    private static final long LOOK_EVERY_MILLIS = 1000;

    private static long lastLook;
    private static Set<String> known = Set.of();

    private FrozenPeers() {}

    static synchronized void mention(String awaited) {
        if (Clock.elapsedMillis() - lastLook < LOOK_EVERY_MILLIS) return;
        lastLook = Clock.elapsedMillis();
        Path folder = FloeDirectory.path();
        String[] names = folder.toFile().list();
        if (names == null) return;
        Set<String> frozen = new HashSet<>();
        for (String name : names) {
            if (!name.endsWith(CompanionFiles.FROZEN)) continue;
            frozen.add(name);
            if (known.contains(name)) continue;
            mention(folder.resolve(name.replace(CompanionFiles.FROZEN, FloeDirectory.STATE_SUFFIX)), awaited);
        }
        known = frozen;
    }

    private static void mention(Path stateFile, String awaited) {
        try {
            StateImage peer = StateReader.read(stateFile, _ -> false);
            boolean sameJob = peer.process()
                    .text(ProcessSchema.JOB_ID)
                    .equals(ProcessRow.read().text(ProcessSchema.JOB_ID));
            if (sameJob && peer.identity().liveness() != Liveness.DEAD) {
                Log.warn("rank " + peer.process().number(ProcessSchema.RANK) + " is frozen; still waiting for "
                        + awaited);
            }
        } catch (FloeException _) {
            // Its files were cleaned away meanwhile.
        }
    }
}
