package dev.floe.cli.packaging;

import dev.floe.cli.Main;
import dev.floe.cli.inspect.WhyCommand;
import dev.floe.probes.os.OwnFiles;
import dev.floe.probes.os.Program;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;

/** The part of the {@link TrainingRun} that needs no picocli. It runs in a JVM of its own, which lists its classes. */
public final class WhyTraining {
    private WhyTraining() {}

    static void run(String job, String snapshot) throws IOException, InterruptedException {
        new ProcessBuilder(
                        OwnFiles.JAVA,
                        "--enable-native-access=ALL-UNNAMED",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:DumpLoadedClassList=why.list",
                        "-cp",
                        System.getProperty("java.class.path"),
                        WhyTraining.class.getName(),
                        job,
                        snapshot)
                .inheritIO()
                .start()
                .waitFor();
    }

    public static void main(String[] targets) throws IOException {
        WhyCommand.withoutOptions(targets[0], new PrintWriter(Writer.nullWriter()));
        // For a watched job it runs a symbolizer, which the machine may lack.
        new Program(Path.of("/bin/sh")).run("-c", "");
        Main.main(new String[] {"why", targets[1]});
    }
}
