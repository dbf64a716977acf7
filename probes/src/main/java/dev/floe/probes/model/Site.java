package dev.floe.probes.model;

import dev.floe.engine.schema.NumberColumn;
import dev.floe.engine.schema.SiteSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import java.util.List;

/**
 * A call and where the program makes it. Either is empty where it is not known.
 *
 * @param location such as {@code solver.c:12}
 */
public record Site(String call, String location) {
    public static final Site UNKNOWN = new Site("", "");

    /** The site that a row names by its id. */
    public static Site of(StateImage image, RowImage row, NumberColumn id) {
        List<RowImage> sites = image.table(SiteSchema.TABLE).rows();
        int index = indexOf(sites, row.number(id));
        if (index < 0) return UNKNOWN;
        return new Site(sites.get(index).text(SiteSchema.CALL), sites.get(index).text(SiteSchema.LOCATION));
    }

    /** Where a site is among the rows of its table, or -1. Sites are numbered from 1 and never freed. */
    public static int indexOf(List<RowImage> sites, long id) {
        for (int i = Math.clamp(id, 0, sites.size()) - 1; i >= 0; i--) {
            if (sites.get(i).number(SiteSchema.ID) == id) return i;
        }
        return -1;
    }

    /** Gives {@code MPI_Isend at solver.c:12}. */
    public String describe() {
        return location.isEmpty() ? call : call + " at " + location;
    }
}
