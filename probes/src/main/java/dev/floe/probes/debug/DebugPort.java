package dev.floe.probes.debug;

import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.fault.CompanionFiles;
import dev.floe.engine.os.ProcessIdentity.Liveness;
import dev.floe.probes.model.ProcessState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Has a rank open its JDWP port. */
public final class DebugPort {
    public static final String HOST = "127.0.0.1";

    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration TIME_TO_LISTEN = Duration.ofSeconds(3);

    private DebugPort() {}

    /** Gives the port on which the process now waits for a Java debugger. */
    public static int open(ProcessState process) throws IOException {
        String who = "process " + process.pid();
        if (MemoryMap.of(process.pid()).pathOf("libjdwp.so").isEmpty()) {
            throw new FloeException(who + " has no Java debug agent, and a running JVM cannot load one. Start it with"
                    + " 'floe run --on-error freeze', or with the flags that 'floe run --on-error freeze --print-flags'"
                    + " prints. 'floe stacks' and '--debugger gdb' work without it.");
        }
        if (process.identity().liveness() == Liveness.STOPPED) {
            throw new FloeException(who + " is stopped. Leave gdb, or continue it with 'kill -CONT " + process.pid()
                    + "', before a Java debugger attaches.");
        }
        if (listening(process) == 0) {
            Path request = process.companion(CompanionFiles.DEBUG_REQUEST);
            Files.write(request, new byte[0]);
            if (!RankControl.await(PATIENCE, () -> !Files.exists(request))) {
                Files.deleteIfExists(request);
                throw new FloeException(who + " did not open its debug port. Another debugger may have suspended it.");
            }
        }
        if (!RankControl.await(TIME_TO_LISTEN, () -> listening(process) != 0)) {
            throw new FloeException(who + " takes one Java debugger at a time. Leave the other one first.");
        }
        return listening(process);
    }

    /** The agent takes a new port after each debugger, and has none while one is attached. */
    private static int listening(ProcessState process) {
        try {
            VirtualMachine jvm = VirtualMachine.attach(Long.toString(process.pid()));
            try {
                String address = jvm.getAgentProperties().getProperty("sun.jdwp.listenerAddress", "");
                return address.isEmpty() ? 0 : Integer.parseInt(address.substring(address.lastIndexOf(':') + 1));
            } finally {
                jvm.detach();
            }
        } catch (AttachNotSupportedException | IOException e) {
            throw new FloeException(
                    "cannot ask process " + process.pid() + " for its debug port: " + e.getMessage(), e);
        }
    }
}
