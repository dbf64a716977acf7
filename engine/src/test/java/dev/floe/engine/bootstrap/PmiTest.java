package dev.floe.engine.bootstrap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PmiTest {
    private static final String GREETING = """
            cmd=response_to_init pmi_version=1 pmi_subversion=2 rc=0
            cmd=maxes kvsname_max=256 keylen_max=64 vallen_max=1024 rc=0
            cmd=my_kvsname kvsname=%s rc=0
            """.formatted("k".repeat(255));
    private static final String PUT = "cmd=put_result rc=0\n";
    private static final String BARRIER = "cmd=barrier_out tag=x\n";

    private final ByteArrayOutputStream sent = new ByteArrayOutputStream();

    private Pmi rankZeroOfTwo(String replies) throws IOException {
        PmiWire wire = new PmiWire(new ByteArrayInputStream(replies.getBytes(ISO_8859_1)), sent);
        return new Pmi(wire, 0, 2, new Environment(Map.of("MPI_LOCALNRANKS", "1")));
    }

    @Test
    void aLongValueTravelsInLinesThatSlurmDoesNotCut() throws IOException {
        byte[] mine = new byte[1000];
        new Random(1).nextBytes(mine);
        String theirs = "cmd=get_result rc=0 value=m0102\ncmd=get_result rc=0 value=zff\n";
        Pmi pmi = rankZeroOfTwo(GREETING + PUT.repeat(4) + BARRIER + theirs);

        assertThat(pmi.allgather(0, mine)[1]).containsExactly(1, 2, -1);
        assertThat(pmi.placement().singleHost()).isFalse();
        StringBuilder published = new StringBuilder();
        for (String line : sent.toString(ISO_8859_1).lines().toList()) {
            assertThat(line.length()).isLessThan(1023);
            if (line.startsWith("cmd=put")) published.append(line.substring(line.indexOf("value=") + 7));
        }
        assertThat(HexFormat.of().parseHex(published)).isEqualTo(mine);
    }

    @Test
    void errorsNameTheStepAndNeverAValue() {
        Map.of(
                        "",
                        "hung up before its get_result",
                        "cmd=get_result rc=1\n",
                        "get_result reports error 1",
                        "cmd=other value=z5ec2e7\n",
                        "did not answer with get_result",
                        "cmd=get_result value=z5ec2e7x\n",
                        "garbled the address of rank 1",
                        "5ec2e7".repeat(20_000),
                        "longer than 64 KiB")
                .forEach((reply, complaint) -> assertThatThrownBy(() ->
                                rankZeroOfTwo(GREETING + PUT + BARRIER + reply).allgather(0, new byte[1]))
                        .isInstanceOf(IOException.class)
                        .hasMessageContaining(complaint)
                        .hasMessageNotContaining("5ec2e7"));
    }

    @Test
    void damagedRepliesGiveOnlyIoExceptions() {
        Random random = new Random(8);
        int refused = 0;
        for (int i = 0; i < 3000; i++) {
            char[] replies = (GREETING + PUT + BARRIER + "cmd=get_result rc=0 value=z0102\n")
                    .replace("k".repeat(255), "k")
                    .toCharArray();
            replies[random.nextInt(replies.length)] = " =\n-09zm\0\u00ff".charAt(random.nextInt(10));
            try {
                rankZeroOfTwo(new String(replies)).allgather(0, new byte[1]);
            } catch (IOException expected) {
                refused++;
            }
        }
        assertThat(refused).isBetween(1000, 2999);
    }
}
