package dev.floe.probes.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps ssh from asking questions, which nobody could answer for many hosts at once or under a full-screen view.
 * {@code BatchMode} is not enough: it reaches neither a jump host's ssh nor one that a script starts.
 */
final class SshPrompts {
    // An askpass program that merely failed would make ssh try an empty password, which counts against the account.
    private static final String ASKPASS = """
            #!/bin/sh
            printf 'ssh asked: %s\\n' "$1" >&2
            kill $PPID
            """;

    private static @Nullable Path askpass;

    private SshPrompts() {}

    /** Makes a prompt end ssh, unless the user has arranged for an answer. OpenSSH heeds this since 8.4. */
    static void refuse(ProcessBuilder login) throws IOException {
        Map<String, String> environment = login.environment();
        boolean isAnswered = environment.containsKey("SSH_ASKPASS_REQUIRE")
                || login.command().stream().anyMatch(word -> word.matches("(?i).*(sshpass|BatchMode[= ]no)"));
        if (isAnswered) return;
        environment.put("SSH_ASKPASS", askpass().toString());
        environment.put("SSH_ASKPASS_REQUIRE", "force");
    }

    private static synchronized Path askpass() throws IOException {
        if (askpass == null || !Files.exists(askpass)) {
            askpass = Files.writeString(Files.createTempFile("floe-askpass", ".sh"), ASKPASS);
            askpass.toFile().deleteOnExit();
            Files.setPosixFilePermissions(askpass, PosixFilePermissions.fromString("r-x------"));
        }
        return askpass;
    }

    /** What to do, if this line of ssh's says that it needed an answer. */
    static Optional<String> cure(String line, String host) {
        if (line.contains("HOST IDENTIFICATION HAS CHANGED")) {
            return Optional.of("Its host key has changed. Log in with 'ssh " + host + "' to see what to check.");
        }
        if (line.contains("Host key verification failed") || line.contains("authenticity of host")) {
            return Optional.of(
                    "Floe cannot confirm a host key. Log in once with 'ssh " + host + "', and confirm it there.");
        }
        if (line.contains("Permission denied (") || line.startsWith("ssh asked: ")) {
            return Optional.of(
                    "Floe cannot type a password. Load your key with 'ssh-add', install it with 'ssh-copy-id " + host
                            + "', or share an open login through ssh's ControlMaster.");
        }
        return Optional.empty();
    }
}
