package dev.floe.cli.soak;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;

/** A member's end of its standard input and output. The secret is the first line of input. */
final class MemberInput {
    /** Carries out a {@link MemberCommand}, which is the first word. */
    interface Handler {
        List<Long> obey(String[] words) throws IOException, InterruptedException;
    }

    final byte[] secret;

    /** From now on, a failure in any thread ends the process. */
    MemberInput() {
        secret = IO.readln().getBytes(StandardCharsets.UTF_8);
        Thread.setDefaultUncaughtExceptionHandler((_, failure) -> {
            failure.printStackTrace(System.err);
            Runtime.getRuntime().halt(1);
        });
    }

    /** Tells the command where this member listens, and obeys it until the input ends. */
    void serve(int port, Handler handler) throws IOException, InterruptedException {
        System.out.println(port);
        for (String line = IO.readln(); line != null; line = IO.readln()) {
            List<Long> answer = handler.obey(line.split(" "));
            System.out.println(answer.stream().map(String::valueOf).collect(Collectors.joining(" ")));
        }
    }
}
