package dev.floe.cli.perf;

import dev.floe.engine.Job;

/** One test at one size, in one rank. Ranks 0 and 1 are the pair. */
record Setup(Job job, Workload workload, long size) {
    boolean leads() {
        return job.rank() == 0;
    }

    int peer() {
        return leads() ? 1 : 0;
    }
}
