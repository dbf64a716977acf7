package dev.floe.engine.datatype;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Objects;

/** Loads private copies of a class, each with constants of its own, which the JIT then compiles for just those. */
final class Templates {
    private Templates() {}

    static <T> T instantiate(Class<T> base, String template, Object... constants) {
        try (InputStream file = Templates.class.getResourceAsStream(template + ".class")) {
            byte[] code = Objects.requireNonNull(file, template).readAllBytes();
            Class<?> copy = MethodHandles.lookup()
                    .defineHiddenClassWithClassData(code, List.of(constants), true)
                    .lookupClass();
            return copy.asSubclass(base).getDeclaredConstructor().newInstance();
        } catch (IOException | ReflectiveOperationException e) {
            throw new LinkageError("cannot load " + template, e);
        }
    }

    /** Gives a copy of a template, which passes its own lookup, one of its constants. */
    static <T> T constant(MethodHandles.Lookup copy, int index, Class<T> type) {
        try {
            return MethodHandles.classDataAt(copy, "_", type, index);
        } catch (IllegalAccessException e) {
            throw new LinkageError("a class cannot read its own constants", e);
        }
    }
}
