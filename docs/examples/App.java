import dev.floe.engine.Floe;
import dev.floe.engine.Job;

void main() {
    try (Job job = Floe.join()) {
        var data = job.allocate(1024);
        job.send((job.rank() + 1) % job.size(), 7, data);
        var status = job.receive(Job.ANY_SOURCE, 7, data);
        IO.println("rank " + job.rank() + " got " + status.length() + " bytes from rank " + status.source());
    }
}
