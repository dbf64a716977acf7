import dev.floe.engine.Floe;
import dev.floe.engine.Job;

void main() {
    try (Job job = Floe.join()) {
        var outgoing = job.allocate(1024);
        var incoming = job.allocate(1024);
        int next = (job.rank() + 1) % job.size();
        var status = job.sendReceive(next, 7, outgoing, Job.ANY_SOURCE, 7, incoming);
        IO.println("rank " + job.rank() + " got " + status.length() + " bytes from rank " + status.source());
    }
}
