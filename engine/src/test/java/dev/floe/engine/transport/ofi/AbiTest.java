package dev.floe.engine.transport.ofi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AbiTest {
    @Test
    void everyNumberIsTheHeaders(@TempDir Path folder) throws IOException, IllegalAccessException {
        Needs.that(Files.exists(Path.of("/usr/include/rdma/fabric.h")), "libfabric's headers");
        StringBuilder source = new StringBuilder();
        for (String header : List.of("fi_cm", "fi_rma", "fi_atomic", "fi_errno"))
            source.append("#include <rdma/" + header + ".h>\n");
        for (Field field : Abi.class.getDeclaredFields()) {
            source.append("_Static_assert((long) (%s) == %dL, \"%s\");\n"
                    .formatted(inC(field.getName()), field.getLong(null), field.getName()));
        }
        Path file = Files.writeString(folder.resolve("abi.c"), source);
        Child.Result compiled =
                Child.run(Map.of(), List.of(Needs.program("gcc").toString(), "-fsyntax-only", file.toString()));
        assertThat(source).contains("offsetof(struct fi_info, ep_attr)");
        assertThat(compiled.status()).as(compiled.err()).isZero();
    }

    private static String inC(String name) {
        int split = name.indexOf("__");
        if (split < 0) return name;
        String struct = "struct " + name.substring(0, split).toLowerCase(Locale.ROOT);
        String field = name.substring(split + 2).toLowerCase(Locale.ROOT);
        return field.equals("bytes") ? "sizeof(" + struct + ")" : "offsetof(" + struct + ", " + field + ")";
    }
}
