package dev.floe.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.cli.kit.StandardStream;
import java.io.ByteArrayOutputStream;
import org.junit.jupiter.api.Test;

class OutputSinkTest {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final StandardStream stream = new StandardStream(bytes);

    @Test
    void everyLabelledLineBelongsToOneRank() {
        OutputSink sink = new OutputSink(stream, true);
        sink.write(0, "a\n\nname? ".getBytes(UTF_8));
        sink.write(0, "so".getBytes(UTF_8));
        sink.write(1, "b".getBytes(UTF_8));
        sink.say("done");
        assertThat(bytes.toString(UTF_8)).isEqualTo("[0] a\n[0] \n[0] name? so\n[1] b\nfloe: done\n");
    }

    @Test
    void withoutLabelsNoByteChanges() {
        OutputSink sink = new OutputSink(stream, false);
        sink.write(0, new byte[] {-1, 0});
        sink.write(1, new byte[] {-61});
        assertThat(bytes.toByteArray()).containsExactly(-1, 0, -61);
    }
}
