package dev.floe.cli.soak;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;

/** A member's end of its standard input and output. The secret is the first line of input. */
final class MemberInput {
    /** Carries out a {@link MemberCommand}, which is the first word. */
    interface Handler {
        List<Long> obey(String[] words) throws IOException, InterruptedException;
    }

    private final BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    final byte[] secret;

    /** From now on, a failure in any thread ends the process. */
    MemberInput() throws IOException {
        secret = in.readLine().getBytes(StandardCharsets.UTF_8);
        Thread.setDefaultUncaughtExceptionHandler((_, failure) -> {
            failure.printStackTrace(System.err);
            Runtime.getRuntime().halt(1);
        });
    }

    /** Tells the command where this member listens, and obeys it until the input ends. */
    void serve(int port, Handler handler) throws IOException, InterruptedException {
        System.out.println(port);
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            List<Long> answer = handler.obey(line.split(" "));
            System.out.println(answer.stream().map(String::valueOf).collect(Collectors.joining(" ")));
        }
    }
}
