package dev.floe.cli.fuzz;

import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Scope;
import dev.floe.engine.variable.Settings;
import dev.floe.engine.variable.Source;
import dev.floe.engine.variable.Variable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Parameter files, for a registry with one variable of each type. Short names make them easy to hit. */
final class ParameterFiles implements Parser {
    private static final List<String> EXAMPLES = List.of(
            "s = 1.5k\ns = 64 MiB\ns = auto\ns = inf\n",
            "i = 0x10\ni = -1_000\nI = 1,024\nold = 1e3\n",
            "t = 50us\nt = 1.5 min\nt = inf\n",
            "f = yes # a comment\r\n; another\r\nx = \"a # b\" // a third\r\n",
            "c = local\nl = api, runtime\n",
            "\ufeffp = ^tcp,shm\np = \u201cself\u201d\nunknown = 1\nno setting\n");

    private final Path scratch;
    private final Registry registry = new Registry(Settings.NONE);

    ParameterFiles(Path scratch) {
        this.scratch = scratch;
        Stream.of(
                        Variable.size("s", "0"),
                        Variable.integer("i", "0").range(-1000, 1 << 20),
                        Variable.time("t", "1s"),
                        Variable.flag("f", "false"),
                        Variable.text("x", ""),
                        Variable.choice("c", "local", Scope.class),
                        Variable.choices("l", "api", Source.class),
                        Variable.selection("p", ""))
                .forEach(variable -> variable.help("For the fuzzer.").declareIn(registry));
    }

    @Override
    public List<byte[]> seeds() {
        return Stream.concat(
                        EXAMPLES.stream().map(text -> text.getBytes(StandardCharsets.UTF_8)),
                        Stream.of(EXAMPLES.getFirst().getBytes(StandardCharsets.UTF_16)))
                .toList();
    }

    @Override
    public void feed(byte[] input) throws IOException {
        Registry filled = registry.with(Settings.NONE.withFile(Files.write(scratch, input), Source.PARAMS_FILE));
        filled.check();
        filled.list();
    }
}
