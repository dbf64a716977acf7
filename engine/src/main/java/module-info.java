import org.jspecify.annotations.NullMarked;

/** Floe's transport engine. Start at {@code dev.floe.engine.Floe}. */
@NullMarked
module dev.floe.engine {
    requires static java.instrument;
    requires static org.jspecify;
    requires jdk.jfr;
    requires jdk.net;

    exports dev.floe.engine;
    exports dev.floe.engine.api;
    exports dev.floe.engine.datatype;
    exports dev.floe.engine.spi;
    exports dev.floe.engine.tool;

    uses dev.floe.engine.spi.TransportProvider;
}
