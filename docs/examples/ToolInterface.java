import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.tool.Measurement;
import dev.floe.engine.tool.Session;
import dev.floe.engine.tool.Tools;

/** Sets a variable before the job begins, and reads a measurement after it has ended. */
void main() {
    try (Tools tools = Floe.tools(); Session session = tools.newSession()) {
        tools.controlVariable("protocol_eager_limit").write("8k");
        Measurement sent = session.measure(tools.performanceVariable("traffic_bytes_sent"));
        try (Job job = Floe.join()) {
            sent.start();
            job.broadcast(0, job.allocate(1000));
        }
        IO.println(sent.read() + " bytes sent");
    }
}
