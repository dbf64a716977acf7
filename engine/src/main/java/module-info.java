import org.jspecify.annotations.NullMarked;

/** Floe's transport engine. Start at {@code dev.floe.engine.Floe}. */
@NullMarked
module dev.floe.engine {
    requires static org.jspecify;
    requires jdk.jfr;

    exports dev.floe.engine.api;
    exports dev.floe.engine.datatype;
    exports dev.floe.engine.spi;
}
