package dev.floe.probes.model;

import dev.floe.engine.schema.CollectiveSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;

/**
 * A collective that a rank has called, whether it has returned or not.
 *
 * @param sequence its number in its group, from 1
 * @param bytes -1 if they are not known
 */
public record StartedCollective(long context, long sequence, CollectiveCall call, long bytes, String location) {
    static StartedCollective of(RowImage row, StateImage image) {
        Site site = Site.of(image, row, CollectiveSchema.SITE_ID);
        return new StartedCollective(
                row.number(CollectiveSchema.CONTEXT),
                row.number(CollectiveSchema.SEQUENCE),
                new CollectiveCall(site.call(), row.integer(CollectiveSchema.ROOT)),
                row.number(CollectiveSchema.BYTES),
                site.location());
    }

    static StartedCollective of(QueueEntry pending) {
        return new StartedCollective(
                pending.context(),
                pending.ordinal(),
                CollectiveCall.of(pending),
                pending.bytes(),
                pending.origin().location());
    }
}
