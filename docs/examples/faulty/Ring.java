import dev.floe.engine.Floe;
import dev.floe.engine.Job;

/** A program with a mistake to debug: every rank sends a large message before it receives. */
void main() {
    try (Job job = Floe.join()) {
        var data = job.allocate(1 << 20);
        job.send((job.rank() + 1) % job.size(), 7, data);
        job.receive(Job.ANY_SOURCE, 7, data);
    }
}
