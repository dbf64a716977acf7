package dev.floe.engine;

import dev.floe.engine.component.ComponentStatus;
import dev.floe.engine.component.Framework;
import dev.floe.engine.event.Events;
import dev.floe.engine.event.LifecycleEvents;
import dev.floe.engine.event.Recorder;
import dev.floe.engine.fault.Fault;
import dev.floe.engine.fault.Faults;
import dev.floe.engine.schema.ChoiceColumn;
import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Resolved;
import java.util.function.Consumer;

/** Turns what variables, components and faults tell their listeners into events. */
final class EventSources implements Registry.Listener, Framework.Listener, Consumer<Fault> {
    private EventSources() {}

    static void install() {
        EventSources sources = new EventSources();
        Registry.global().listen(sources);
        Framework.listen(sources);
        Faults.addListener(sources);
        Events.install();
    }

    @Override
    public void changed(Resolved before, Resolved after) {
        if (Events.on)
            LifecycleEvents.variable(
                    after.name(), before.text(), after.text(), after.source().label());
    }

    @Override
    public void changed(ComponentStatus status) {
        if (Events.on)
            LifecycleEvents.component(
                    status.framework(), status.name(), status.state().label(), status.reason());
    }

    @Override
    public void accept(Fault fault) {
        if (!Events.on) return;
        LifecycleEvents.fault(ChoiceColumn.label(fault.kind()), fault.cause());
        Recorder.dumpRecentPast();
    }
}
