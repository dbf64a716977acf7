package dev.floe.cli.debug;

import dev.floe.cli.Cli;
import dev.floe.cli.Main;
import dev.floe.testing.Child;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Starts failing programs in a folder of their own, and runs the tools on them. */
record Scene(Path folder) {
    static final String FROZEN = "floe kill";

    Path stateFolder() {
        return folder.resolve("state");
    }

    Map<String, String> environment() {
        return Map.of(
                "FLOE_DIR", stateFolder().toString(),
                "XDG_CACHE_HOME", folder.resolve("cache").toString(),
                "FLOE_MCA_fault_source_path",
                        Path.of("src/test/java").toAbsolutePath().toString());
    }

    /** Starts a program with plain {@code java}, and so without Floe's JVM flags. */
    Child java(List<String> flags, Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>(Child.java(main, arguments));
        command.addAll(command.indexOf("-cp"), flags);
        command.add(1, errorFile());
        return Child.start(environment(), command);
    }

    /** Starts {@code floe run} with options that are separated by blanks. */
    Child run(String options, Class<?> main, String... arguments) {
        return Child.start(environment(), runCommand(options, main, arguments));
    }

    List<String> runCommand(String options, Class<?> main, String... arguments) {
        List<String> words = new ArrayList<>(List.of(("run " + options).split(" ")));
        words.addAll(List.of(errorFile(), "-XX:TieredStopAtLevel=1"));
        words.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        words.addAll(List.of(arguments));
        return Child.java(Main.class, words.toArray(String[]::new));
    }

    Child.Result tool(String... arguments) {
        List<String> words = new ArrayList<>(List.of(arguments));
        words.addAll(List.of("--state-dir", stateFolder().toString()));
        return Cli.call(words.toArray(String[]::new));
    }

    /** Runs {@code floe attach} with a debugger's commands on its standard input. */
    Child.Result attach(String commands, String... options) {
        String[] words = Stream.concat(Stream.of("attach"), Stream.of(options)).toArray(String[]::new);
        try (Child attach = Cli.start(environment(), words)) {
            attach.type(commands);
            return attach.finish();
        }
    }

    List<String> phases() {
        return Cli.json(tool("ps", "--json")).findValuesAsText("phase");
    }

    private String errorFile() {
        return "-XX:ErrorFile=" + folder.resolve("hs_err_%p.log");
    }
}
