package dev.floe.engine.tool.internal;

import dev.floe.engine.os.CallSite;
import dev.floe.engine.tool.StaleHandleException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something that ends once, and remembers who ended it. */
final class Lifetime {
    private final String what;
    private @Nullable String end;

    Lifetime(String what) {
        this.what = what;
    }

    /** Gives "X was closed by CALL". */
    static String closed(String what, String site) {
        return what + " was closed" + (site.isEmpty() ? "" : " by " + site);
    }

    /** Throws if there is a reason why the named thing is stale. */
    static void require(String name, Optional<String> whyStale) {
        if (whyStale.isPresent()) throw new StaleHandleException(name + " is no longer valid: " + whyStale.get() + ".");
    }

    /** Tells whether this call was the one that ended it. */
    synchronized boolean end() {
        if (end != null) return false;
        end = closed(what, CallSite.capture().location());
        return true;
    }

    synchronized Optional<String> whyEnded() {
        return Optional.ofNullable(end);
    }
}
