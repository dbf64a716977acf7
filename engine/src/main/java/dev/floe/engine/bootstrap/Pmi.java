package dev.floe.engine.bootstrap;

import dev.floe.engine.spi.UnavailableException;
import dev.floe.engine.state.JobIdentity;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.HexFormat;
import java.util.List;

/** A client of PMI-1, which MPICH's mpiexec and srun --mpi=pmi2 speak. */
final class Pmi implements ProcessManager {
    // Slurm allows values of 1024 characters, but cuts the whole line at that length.
    private static final int MAX_VALUE_LENGTH = 600;
    private static final int MAX_PIECES = 4096;

    // A value travels as hex, since a space would end it, in pieces that each begin with one of these marks.
    private static final String MORE = "m";
    private static final String LAST = "z";

    private final PmiWire wire;
    private final String store;
    private final int pieceBytes;
    private final Placement placement;

    Pmi(PmiWire wire, int rank, int size, Environment environment) throws IOException {
        this.wire = wire;
        wire.ask("init pmi_version=1 pmi_subversion=1", "response_to_init");
        int longest = wire.ask("get_maxes", "maxes").number("vallen_max");
        if (longest < 16) throw new IOException("the PMI server takes values of only " + longest + " characters");
        pieceBytes = (Math.min(longest, MAX_VALUE_LENGTH) - 2) / 2;
        store = wire.ask("get_my_kvsname", "my_kvsname").text("kvsname");
        placement = new Placement(rank, size, JobIdentity.idOf(store), isSingleHost(environment, size));
    }

    /** A job that is not known to share one host listens on the network, and loads libfabric where there is a card. */
    static boolean isSingleHost(Environment environment, int size) {
        for (String ranksHere : List.of("MPI_LOCALNRANKS", "PALS_LOCAL_SIZE")) {
            if (environment.has(ranksHere)) return environment.number(ranksHere) == size;
        }
        // Flux may itself run in a step of Slurm's.
        String hosts = environment.has("FLUX_JOB_NNODES") ? "FLUX_JOB_NNODES" : "SLURM_STEP_NUM_NODES";
        return size == 1 || environment.number(hosts, 0) == 1;
    }

    static Launcher connect(Environment environment) throws UnavailableException {
        if (environment.has("PMI_FD")) {
            environment.requireOwn("pmi", "PMI_FD", "PMI_RANK");
            Descriptor socket = new Descriptor(environment.number("PMI_FD"));
            if (!socket.isSocket() && environment.has("PMIX_NAMESPACE")) {
                throw new UnavailableException("PMI_FD is left over from an outer launcher");
            }
            return ForeignLauncher.connect("PMI_FD", () -> overDescriptor(socket, environment));
        }
        if (!environment.has("PMI_PORT")) throw new UnavailableException("neither PMI_FD nor PMI_PORT is set");
        environment.requireOwn("pmi", "PMI_PORT", "PMI_ID");
        return ForeignLauncher.connect("PMI_PORT", () -> overPort(environment));
    }

    private static Pmi overDescriptor(Descriptor socket, Environment environment) throws IOException {
        if (!socket.isSocket()) {
            throw new IOException("descriptor " + socket.number() + " is not its socket, so a wrapper has closed it;"
                    + " start the program with 'floe exec' or with 'java' itself");
        }
        PmiWire wire = new PmiWire(new BufferedInputStream(socket.input()), socket.output());
        return new Pmi(wire, environment.number("PMI_RANK"), environment.number("PMI_SIZE"), environment);
    }

    private static Pmi overPort(Environment environment) throws IOException {
        String address = environment.text("PMI_PORT");
        if (!address.matches(".+:\\d{1,5}")) throw new IOException("'" + address + "' is not HOST:PORT");
        int colon = address.lastIndexOf(':');
        Socket socket = new Socket(address.substring(0, colon), Integer.parseInt(address.substring(colon + 1)));
        PmiWire wire = new PmiWire(new BufferedInputStream(socket.getInputStream()), socket.getOutputStream());
        wire.ask("initack pmiid=" + environment.number("PMI_ID"), "initack");
        int size = wire.receive("set").number("size");
        int rank = wire.receive("set").number("rank");
        wire.receive("set").number("debug");
        return new Pmi(wire, rank, size, environment);
    }

    @Override
    public Placement placement() {
        return placement;
    }

    @Override
    public synchronized byte[][] allgather(int round, byte[] mine) throws IOException {
        put(round, mine);
        wire.ask("barrier_in", "barrier_out");
        byte[][] all = new byte[placement.size()][];
        for (int rank = 0; rank < all.length; rank++) all[rank] = rank == placement.rank() ? mine : get(round, rank);
        return all;
    }

    private void put(int round, byte[] value) throws IOException {
        int pieces = Math.max(1, Math.ceilDiv(value.length, pieceBytes));
        for (int piece = 0; piece < pieces; piece++) {
            int from = piece * pieceBytes;
            String hex = HexFormat.of().formatHex(value, from, Math.min(value.length, from + pieceBytes));
            String mark = piece == pieces - 1 ? LAST : MORE;
            wire.ask("put " + key(round, placement.rank(), piece) + " value=" + mark + hex, "put_result");
        }
    }

    private byte[] get(int round, int rank) throws IOException {
        ByteArrayOutputStream value = new ByteArrayOutputStream();
        for (int piece = 0; piece < MAX_PIECES; piece++) {
            String text =
                    wire.ask("get " + key(round, rank, piece), "get_result").text("value");
            if (text.length() > MAX_VALUE_LENGTH || text.length() % 2 == 0 || !text.matches("[mz][0-9a-f]*")) break;
            value.writeBytes(HexFormat.of().parseHex(text, 1, text.length()));
            if (text.startsWith(LAST)) return value.toByteArray();
        }
        throw new IOException("the PMI server garbled the address of rank " + rank);
    }

    private String key(int round, int rank, int piece) {
        return "kvsname=" + store + " key=floe-" + round + "-" + rank + "-" + piece;
    }

    @Override
    public void finish() throws IOException {
        wire.ask("finalize", "finalize_ack");
    }

    @Override
    public void abort(int status, String reason) throws IOException {
        wire.send("abort exitcode=" + status);
    }
}
