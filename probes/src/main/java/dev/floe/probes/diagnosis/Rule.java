package dev.floe.probes.diagnosis;

import java.util.List;

/** One thing to look for. Its time must grow no faster than the rows that it looks at. */
interface Rule {
    List<Finding> apply(WaitGraph graph);
}
