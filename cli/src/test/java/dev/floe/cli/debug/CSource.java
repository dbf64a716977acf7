package dev.floe.cli.debug;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Compiles the native programs of these tests. */
final class CSource {
    private CSource() {}

    static Path compile(String name, Path folder, String... options) throws IOException {
        return compileWith("gcc", name + ".c", folder, options);
    }

    static Path copy(String file, Path folder) throws IOException {
        try (InputStream text = CSource.class.getResourceAsStream(file)) {
            Files.copy(text, folder.resolve(file));
        }
        return folder.resolve(file);
    }

    static Path compileWith(String compiler, String file, Path folder, String... options) throws IOException {
        Path source = copy(file, folder);
        Path binary = folder.resolve(file.substring(0, file.indexOf('.')));
        List<String> command = new ArrayList<>(
                List.of(Needs.program(compiler).toString(), "-g", "-O0", source.toString(), "-o", binary.toString()));
        command.addAll(List.of(options));
        Child.Result compiled = Child.run(Map.of(), command);
        assertThat(compiled.status()).as(compiled.err()).isZero();
        return binary;
    }

    static Path compileAgainst(Path prefix, String name, Path folder, String library) throws IOException {
        String lib = prefix.resolve("lib").toString();
        return compile(name, folder, "-I" + prefix.resolve("include"), "-L" + lib, "-Wl,-rpath," + lib, library);
    }
}
