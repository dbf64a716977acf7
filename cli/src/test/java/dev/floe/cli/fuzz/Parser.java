package dev.floe.cli.fuzz;

import dev.floe.engine.api.FloeException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Feeds one parser. It may refuse its input in the way that it documents; anything else that it throws is a fault. */
interface Parser {
    List<byte[]> seeds() throws IOException;

    void feed(byte[] input) throws IOException;

    static <T> Optional<T> unlessRefused(Supplier<T> parser) {
        try {
            return Optional.of(parser.get());
        } catch (FloeException _) {
            return Optional.empty();
        }
    }
}
