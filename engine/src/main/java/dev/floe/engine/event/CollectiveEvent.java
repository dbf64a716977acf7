package dev.floe.engine.event;

import dev.floe.engine.event.SharedFields.FloeEvent;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Enabled;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** One rank's part in a collective. */
@Name("dev.floe.Collective")
@Label("Collective")
@Description("A rank was in a collective operation")
@Category({"Floe", "Messages"})
@Enabled(false)
public final class CollectiveEvent extends FloeEvent {
    @Label("Kind")
    String kind = "";

    @Label("Context")
    int context;

    @Label("Sequence")
    @Description("Counts the group's collectives from 1")
    long sequence;

    @Label("Group Size")
    int size;

    @Label("Leader")
    @Description("The rank in the job of the group's rank 0, which tells apart the groups of one split")
    int leader;

    @Label("Root")
    @Description("A rank of the group, or -1")
    int root;

    @Label("Size")
    @DataAmount
    long bytes;

    public void set(String kind, int context, long sequence, int size, int leader, int root, long bytes) {
        this.kind = kind;
        this.context = context;
        this.sequence = sequence;
        this.size = size;
        this.leader = leader;
        this.root = root;
        this.bytes = bytes;
    }
}
