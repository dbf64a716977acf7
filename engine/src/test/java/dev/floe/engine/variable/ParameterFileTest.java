package dev.floe.engine.variable;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.variable.ParameterFile.Entry;
import dev.floe.engine.variable.ParameterFile.Mistake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParameterFileTest {
    private static final String CLEAN = "# sizes\nring = 64k\n\ntransport = shm,self\n";

    @Test
    void everyWayOfSavingGivesTheSameEntries(@TempDir Path folder) throws IOException {
        List<byte[]> saved = List.of(
                CLEAN.getBytes(UTF_8),
                CLEAN.strip().getBytes(UTF_8),
                CLEAN.replace("\n", "\r\n").getBytes(UTF_8),
                CLEAN.replace("\n", "\r").getBytes(UTF_8),
                ("\ufeff" + CLEAN).getBytes(UTF_8),
                ("\ufeff" + CLEAN).getBytes(UTF_16LE),
                ("\ufeff" + CLEAN).getBytes(UTF_16BE),
                CLEAN.getBytes(UTF_16LE),
                CLEAN.replace(' ', '\u00a0').getBytes(UTF_8),
                "// sizes\n\tring\t=\t\"64k\" # big\n \ntransport='shm,self'  ".getBytes(UTF_8),
                "; sizes\nring=64k# big\n\ntransport = \u201cshm,self\u201d // local".getBytes(UTF_8));
        for (byte[] bytes : saved) {
            ParameterFile file = ParameterFile.read(Files.write(folder.resolve("p.conf"), bytes));
            assertThat(file.mistakes()).isEmpty();
            assertThat(file.entries())
                    .containsExactly(new Entry("ring", "64k", 2), new Entry("transport", "shm,self", 4));
        }
    }

    @Test
    void valuesKeepWhatIsNoComment() {
        ParameterFile file = ParameterFile.parse("a = \"x # y\"\nb = tcp://h//p\nc = k=v\nd =\ne = 1 // one");
        assertThat(file.entries()).extracting(Entry::value).containsExactly("x # y", "tcp://h//p", "k=v", "", "1");
    }

    @Test
    void unreadableLinesAreNamedAndTheRestIsKept() {
        ParameterFile file = ParameterFile.parse("ring 64k\na = \"open\n= 3\nb = 'x' y\nc = 1");
        assertThat(file.mistakes()).extracting(Mistake::line).containsExactly(1, 2, 3, 4);
        assertThat(file.entries()).containsExactly(new Entry("c", "1", 5));
    }
}
