import dev.floe.engine.Floe;
import dev.floe.engine.Job;

/** A stream is a ByteChannel, so the JDK's readers and writers work on it. */
void main() throws IOException {
    try (Job job = Floe.join()) {
        if (job.rank() == 0) {
            try (var out = Channels.newWriter(job.endpoint(1).stream(), StandardCharsets.UTF_8)) {
                out.write("no message boundaries here");
            }
        } else if (job.rank() == 1) {
            IO.println(Channels.newReader(job.endpoint(0).stream(), StandardCharsets.UTF_8).readAllAsString());
        }
    }
}
