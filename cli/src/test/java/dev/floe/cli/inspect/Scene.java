package dev.floe.cli.inspect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Cli;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One of the {@link Scenes}, running under {@code floe run} with a state folder of its own. */
record Scene(Path folder, Child launcher) implements AutoCloseable {
    static Scene start(Path folder, String name, int ranks, String... options) {
        return start(folder, Scenes.class, name, ranks, options);
    }

    static Scene start(Path folder, Class<?> program, String name, int ranks, String... options) {
        List<String> arguments = new ArrayList<>(List.of("run", "-n", Integer.toString(ranks), "--name", name));
        arguments.addAll(List.of(options));
        arguments.addAll(List.of("-cp", System.getProperty("java.class.path"), program.getName(), name));
        return new Scene(folder, Cli.start(Map.of("FLOE_DIR", folder.toString()), arguments.toArray(String[]::new)));
    }

    Child.Result floe(String... arguments) {
        return Cli.call(Stream.concat(Stream.of(arguments), Stream.of("--state-dir", folder.toString()))
                .toArray(String[]::new));
    }

    JsonNode json(String... arguments) {
        return Cli.json(
                floe(Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray(String[]::new)));
    }

    /** Runs a command until its output holds all of the texts. */
    Child.Result await(String command, String... texts) {
        Child.Result[] last = new Child.Result[1];
        Await.until(() -> "no " + List.of(texts) + " in " + last[0] + launcher.err(), () -> {
            last[0] = floe(command.split(" "));
            return Stream.of(texts).allMatch(last[0].out()::contains);
        });
        return last[0];
    }

    long pid(int rank) {
        return json("ps", ":" + rank).get(0).get("pid").asLong();
    }

    @Override
    public void close() {
        launcher.close();
    }
}
