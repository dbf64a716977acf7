package dev.floe.engine;

import dev.floe.engine.api.Worker;
import dev.floe.engine.bootstrap.Bootstrap;
import dev.floe.engine.bootstrap.Placement;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.component.CloseStack;
import dev.floe.engine.event.Events;
import dev.floe.engine.event.Recorder;
import dev.floe.engine.fault.Abort;
import dev.floe.engine.fault.Faults;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.state.JobIdentity;
import dev.floe.engine.state.ProcessRow;
import dev.floe.engine.text.Log;
import dev.floe.engine.worker.LocalWorker;
import dev.floe.engine.worker.RankGroup;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** One stay in a job, from join to close. */
final class JoinedJob extends RankGroup implements Job {
    private static final AtomicBoolean JOINED = new AtomicBoolean();

    private final LocalWorker worker;
    private final String name;
    private final Bootstrap bootstrap;
    private final CloseStack resources;
    private final AtomicBoolean closed = new AtomicBoolean();

    private JoinedJob(LocalWorker worker, String name, Bootstrap bootstrap, CloseStack resources) {
        super(worker);
        this.bootstrap = bootstrap;
        this.worker = worker;
        this.name = name;
        this.resources = resources;
    }

    static Job join(boolean threadSafe) {
        List<String> warnings = Startup.prepare();
        if (JOINED.getAndSet(true)) {
            throw new IllegalStateException("This process is in its job already. Share that Job, or close it first.");
        }
        CloseStack resources = new CloseStack();
        resources.push(() -> {
            ProcessRow.setStage(ProcessSchema.Stage.CLOSED);
            JOINED.set(false);
        });
        try {
            Bootstrap bootstrap = resources.push(Bootstrap.detect());
            Placement placement = bootstrap.placement();
            String name = JobIdentity.name();
            if (placement.size() > 1) Log.setRank(placement.rank());
            if (bootstrap.warnsForJob()) Startup.warn(warnings);
            ProcessRow.join(name, placement.jobId(), placement.rank(), placement.size());
            Events.identify();
            Recorder.startIfAsked();
            LocalWorker.Place place =
                    new LocalWorker.Place(true, placement.rank(), placement.size(), placement.singleHost());
            LocalWorker worker = resources.push(new LocalWorker(place, threadSafe, Catalog.transports()));
            worker.start(bootstrap.exchange(worker.address()));
            JoinedJob job = new JoinedJob(worker, name, bootstrap, resources);
            resources.push(job::release);
            job.open();
            ProcessRow.setStage(ProcessSchema.Stage.JOINED);
            return job;
        } catch (RuntimeException | Error e) {
            resources.closeAfter(e);
            throw e;
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Worker worker() {
        return worker;
    }

    @Override
    public void abort(int status, String message) {
        Abort abort = new Abort(status, message);
        abort.report();
        bootstrap.abort(status, abort.describe());
    }

    @Override
    public void close() {
        worker.requireClosable();
        if (closed.getAndSet(true)) return;
        // An exception may be on its way out of the user's try, to a handler that the user set after the join.
        Faults.installHandler();
        ProcessRow.setStage(ProcessSchema.Stage.CLOSING);
        resources.close();
    }
}
