package dev.floe.engine;

import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.component.ComponentRows;
import dev.floe.engine.component.VariableTable;
import dev.floe.engine.control.ControlSocket;
import dev.floe.engine.control.RecordVerb;
import dev.floe.engine.control.StacksVerb;
import dev.floe.engine.fault.Faults;
import dev.floe.engine.os.Platform;
import dev.floe.engine.state.StateFile;
import dev.floe.engine.text.Log;
import dev.floe.engine.variable.Registry;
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
        List<String> warnings = checkSettings();
        if (!started) {
            StateFile state = StateFile.current();
            VariableTable.publish();
            ComponentRows.publish();
            Faults.install();
            EventSources.install();
            StacksVerb.register();
            RecordVerb.register();
            state.closeAtExit(ControlSocket.start(ControlSocket.beside(state.path()))::close);
            started = true;
        }
        return warnings;
    }

    static void warn(List<String> warnings) {
        for (String warning : warnings) Log.warnOnce(warning, warning);
    }
}
