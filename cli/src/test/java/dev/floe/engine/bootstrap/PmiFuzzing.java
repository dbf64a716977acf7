package dev.floe.engine.bootstrap;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;

/** Plays a launcher's replies to the PMI client. */
public final class PmiFuzzing {
    private PmiFuzzing() {}

    public static void feed(byte[] replies) throws IOException {
        PmiWire wire = new PmiWire(new ByteArrayInputStream(replies), OutputStream.nullOutputStream());
        Pmi pmi = new Pmi(wire, 0, 2, new Environment(Map.of()));
        pmi.allgather(0, new byte[1]);
        pmi.finish();
    }
}
