package dev.floe.engine.component;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.schema.ComponentSchema;
import dev.floe.engine.schema.EndpointSchema;
import dev.floe.engine.spi.Transport;
import dev.floe.engine.spi.TransportContext;
import dev.floe.engine.spi.TransportProvider;
import dev.floe.engine.spi.UnavailableException;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.Table;
import dev.floe.testing.Child;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

public class PlugInTest {
    /** Lends the built-in loop-back a new name. */
    public record Mirror() implements TransportProvider {
        @Override
        public String name() {
            return "mirror";
        }

        @Override
        public int priority() {
            return 1000;
        }

        @Override
        public Transport open(TransportContext context) throws UnavailableException {
            return Catalog.transports().stream()
                    .filter(provider -> provider.name().equals("self"))
                    .findFirst()
                    .orElseThrow()
                    .open(context);
        }
    }

    public record Pigeon() implements TransportProvider {
        @Override
        public String name() {
            return "pigeon";
        }

        @Override
        public int priority() {
            return 2000;
        }

        @Override
        public Transport open(TransportContext context) throws UnavailableException {
            throw new UnavailableException("no loft");
        }
    }

    static final class Program {
        public static void main(String[] arguments) {
            try (Job job = Floe.join()) {
                job.send(0, 7, MemorySegment.ofArray(new byte[] {42}));
                byte[] received = new byte[1];
                job.receive(0, 7, MemorySegment.ofArray(received));
                System.out.println(received[0] + " over "
                        + Table.rowsOf(EndpointSchema.TABLE).getFirst().text(EndpointSchema.TRANSPORT));
                for (RowImage row : Table.rowsOf(ComponentSchema.TABLE)) {
                    System.out.println(row.text(ComponentSchema.NAME) + " " + row.text(ComponentSchema.STATE) + " "
                            + row.text(ComponentSchema.REASON));
                }
            }
        }
    }

    @Test
    void transportsOnTheClassPathAreSelectedOrRejectedLikeBuiltInOnes(@TempDir Path folder) throws IOException {
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.write(
                services.resolve(TransportProvider.class.getName()),
                List.of(Mirror.class.getName(), Pigeon.class.getName()));
        List<String> command = Child.java(Program.class);
        int classPath = command.indexOf("-cp") + 1;
        command.set(classPath, folder + File.pathSeparator + command.get(classPath));

        Child.Result result = Child.run(
                Map.of("FLOE_DIR", folder.resolve("state").toString(), "FLOE_MCA_transport", "mirror,pigeon"), command);

        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out()).contains("42 over mirror", "pigeon rejected no loft", "tcp excluded");
    }
}
