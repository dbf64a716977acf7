package dev.floe.engine;

import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.component.ComponentRows;
import dev.floe.engine.component.VariableTable;
import dev.floe.engine.control.ControlSocket;
import dev.floe.engine.control.Verbs;
import dev.floe.engine.fault.FaultVariables;
import dev.floe.engine.fault.Faults;
import dev.floe.engine.os.Platform;
import dev.floe.engine.state.StateFile;
import dev.floe.engine.text.Log;
import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Source;
import java.util.List;

/** What a process sets up once, before its first job or worker. */
final class Startup {
    private static boolean started;

    private Startup() {}

    /** Checks the settings, and gives the warnings about them. */
    static List<String> checkSettings() {
        Faults.installHandler();
        Catalog.declareVariables();
        return Registry.global().validate();
    }

    static synchronized List<String> prepare() {
        Platform.require();
        Faults.installHandler();
        return prepare(true);
    }

    /** Sets up only what tools need in order to look. */
    static synchronized List<String> prepareAsGuest() {
        Catalog.declareVariables();
        // Whoever has chosen what a fault does, as with --on-error, has asked for the handlers.
        if (Registry.global().get(FaultVariables.ACTION.name()).source() != Source.DEFAULT) return prepare();
        if (!Faults.ownsProcess()) Log.useLogger(true);
        return prepare(false);
    }

    private static List<String> prepare(boolean handlesFaults) {
        Platform.require();
        Catalog.declareVariables();
        List<String> warnings = Registry.global().validate();
        if (handlesFaults) Faults.install();
        if (!started) {
            StateFile state = StateFile.current();
            VariableTable.publish();
            ComponentRows.publish();
            EventSources.install();
            state.closeAtExit(ControlSocket.start(ControlSocket.beside(state.path()), new Verbs())::close);
            started = true;
        }
        return warnings;
    }

    static void warn(List<String> warnings) {
        for (String warning : warnings) Log.warnOnce(warning, warning);
    }
}
