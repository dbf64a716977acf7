package dev.floe.probes.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.FloeException;
import dev.floe.probes.model.Gap;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostsTest {
    @Test
    void listsHaveRangesSlotsAndUsers() {
        assertThat(Hosts.parse("a, me@b,a:4,n[08-10,3].x,fe80::1"))
                .containsExactly("a", "me@b", "n08.x", "n09.x", "n10.x", "n3.x", "fe80::1");
    }

    @Test
    void aFileGivesTheSameHostsHoweverItWasSaved(@TempDir Path folder) throws IOException {
        String text = "\ufeff# nodes\r\n a slots=4 max-slots = 8\r\n\r\nb:2 # second\r\na\r\n\"c\"\u00a0";
        for (var charset : List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)) {
            assertThat(Hosts.read(Files.writeString(folder.resolve("hosts"), text, charset)))
                    .containsExactly("a", "b", "c");
        }
    }

    @Test
    void whatIsNoHostIsRefused() {
        for (String list : List.of("-v", "a,$b", "n[5-1]", "n[1-999999]", ",")) {
            assertThatThrownBy(() -> Hosts.parse(list))
                    .as(list)
                    .isInstanceOf(FloeException.class)
                    .hasMessageContaining("--hosts");
        }
    }

    @Test
    void anSshThatWouldAskFailsAtOnceAndTheCureIsNamed(@TempDir Path folder) throws IOException {
        // Like OpenSSH: BatchMode holds for the host itself, and a jump host's ssh heeds only the environment.
        Path ssh = Files.writeString(folder.resolve("ssh"), """
                #!/bin/sh
                case "$1 $2" in
                  *BatchMode=yes\\ locked) echo 'me@locked: Permission denied (publickey,password).' >&2 ;;
                  *BatchMode=yes\\ new) echo 'Host key verification failed.' >&2 ;;
                  *BatchMode=yes\\ bare) echo 'sh: floe: not found' >&2; exit 127 ;;
                  *) [ "$SSH_ASKPASS_REQUIRE" = force ] && "$SSH_ASKPASS" "me@gate's password:"; exec sleep 50 ;;
                esac
                exit 255
                """);
        assertThat(ssh.toFile().setExecutable(true)).isTrue();

        RemoteShell shell = new RemoteShell(List.of(ssh.toString()), "floe", List.of(), Duration.ofSeconds(40));
        try (RemoteSource hosts = new RemoteSource(List.of("locked", "new", "bare", "behind"), shell)) {
            assertThat(hosts.read().gaps())
                    .extracting(Gap::problem)
                    .satisfiesExactly(
                            locked -> assertThat(locked).contains("Permission denied", "ssh-copy-id locked"),
                            unknown -> assertThat(unknown).contains("Host key", "Log in once with 'ssh new'"),
                            bare -> assertThat(bare).contains("not found", "--remote-floe"),
                            behind -> assertThat(behind).contains("ssh asked: me@gate's password:", "ssh-add"));
        }
    }

    @Test
    void wordsSurviveTheRemoteShell() {
        RemoteShell shell =
                new RemoteShell(RemoteShell.words("ssh -o 'User me'"), "/my apps/floe", List.of("it's"), Duration.ZERO);
        assertThat(shell.command("a", "ps"))
                .containsExactly("ssh", "-o", "User me", "-oBatchMode=yes", "a", "'/my apps/floe'", "ps", "'it'\\''s'");
    }
}
