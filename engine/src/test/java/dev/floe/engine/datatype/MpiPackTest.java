package dev.floe.engine.datatype;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.Payload;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random types, built in the same way here and in Open MPI, have the same bounds and pack to the same bytes. */
class MpiPackTest {
    private static final int HALF = 1 << 20;
    private static final int COUNT = 2;

    @TempDir
    Path folder;

    @Test
    void agreesWithOpenMpi() throws IOException {
        List<Model> models = IntStream.range(0, 600)
                .mapToObj(seed -> new Model.Maker(new Random(seed * 7919L), true).make(1 + seed % 3))
                .filter(model -> model.bytes.size() < 20_000 && Math.abs(model.extent()) + model.high() < HALF / 8)
                .toList();
        Path recipes = Files.write(
                folder.resolve("recipes"),
                models.stream().map(model -> COUNT + " " + model.recipe).toList());

        List<String> answers = ask(recipes);

        assertThat(answers).hasSameSizeAs(models).hasSizeGreaterThan(500);
        byte[] memory = new byte[2 * HALF];
        for (int i = 0; i < memory.length; i++) memory[i] = (byte) ((i * 2654435761L) >> 24);
        SoftAssertions softly = new SoftAssertions();
        for (int i = 0; i < models.size(); i++) {
            softly.assertThat(describe(models.get(i).type, memory))
                    .as(models.get(i).recipe)
                    .isEqualTo(answers.get(i));
        }
        softly.assertAll();
    }

    private static String describe(Datatype type, byte[] memory) {
        Payload payload = type.over(MemorySegment.ofArray(memory), HALF, COUNT);
        byte[] packed = new byte[(int) payload.size()];
        payload.pack(0, MemorySegment.ofArray(packed), 0, packed.length);
        return type.size() + " " + type.lowerBound() + " " + type.extent() + " " + type.trueLowerBound() + " "
                + type.trueExtent() + " " + Arrays.hashCode(packed);
    }

    private List<String> ask(Path recipes) throws IOException {
        Path mpi = Needs.library("ompi");
        Path source = folder.resolve("mpi_pack.c");
        String program = folder.resolve("mpi_pack").toString();
        try (InputStream text = MpiPackTest.class.getResourceAsStream("mpi_pack.c")) {
            Files.copy(text, source);
        }
        Child.Result compiled = Child.run(
                Map.of("OMPI_CC", Needs.program("gcc").toString()),
                List.of(mpi.resolve("bin/mpicc").toString(), "-o", program, source.toString()));
        assertThat(compiled.status()).as(compiled.err()).isZero();

        ProcessBuilder builder = new ProcessBuilder(program).redirectInput(recipes.toFile());
        builder.environment().putAll(Map.of("OMPI_MCA_pml", "ob1", "OMPI_MCA_btl", "self", "OMPI_MCA_osc", "sm"));
        try (Child child = Child.start(builder)) {
            Child.Result result = child.finish();
            assertThat(result.status()).as(result.err()).isZero();
            return result.out().lines().toList();
        }
    }
}
