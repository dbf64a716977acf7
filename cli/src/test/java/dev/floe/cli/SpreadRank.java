package dev.floe.cli;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.testing.Await;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A rank of {@link SeveralHostsIT}. It takes each step when a file of that name appears, and says how it went. */
public final class SpreadRank {
    private static final int[] SIZES = {8, 4096, 1 << 20};
    private static final int FLOOD_MESSAGES = 256;
    private static final int[] AWAITED = {2, 0, 3, 1};

    private final Job job;
    private final Path folder;
    private final int rank;

    private SpreadRank(Job job, Path folder) {
        this.job = job;
        this.folder = folder;
        rank = job.rank();
    }

    public static void main(String[] arguments) {
        try (Job job = Floe.join()) {
            new SpreadRank(job, Path.of(arguments[0])).play();
        }
    }

    private void play() {
        say("has pid " + ProcessHandle.current().pid());
        step("dial", this::dial);
        step("exchange", this::exchange);
        step("deadlock", this::deadlock);
        step("flood", this::flood);
        step("cut", this::talkAcrossTheCut);
        step("redial", this::dialAcrossTheCut);
        step("survive", this::survive);
        step("choke", this::choke);
        awaitFile("end");
    }

    private void step(String name, Runnable action) {
        awaitFile(name);
        try {
            action.run();
            say(name + ": done");
        } catch (RequestException e) {
            Thread.interrupted();
            say(name + ": " + e.kind() + " " + e.getMessage());
        }
    }

    private void dial() {
        if (rank != 0) return;
        job.send(2, 1, message(0, 2, 8));
        job.send(3, 1, message(0, 3, 8));
    }

    private void exchange() {
        if (rank >= 2) receive(0, 1, 8);
        List<Integer> peers = new ArrayList<>();
        // Ranks 1 and 2 stay unconnected until the link is cut.
        for (int peer = 0; peer < job.size(); peer++) {
            if (peer != rank && peer * rank != 2) peers.add(peer);
        }
        List<Request> sends = new ArrayList<>();
        for (int peer : peers) {
            for (int size : SIZES) sends.add(job.isend(peer, 2, message(rank, peer, size)));
        }
        for (int peer : peers) {
            for (int size : SIZES) receive(peer, 2, size);
            say("reaches " + peer + " by " + job.endpoint(peer).transport());
        }
        sends.forEach(Request::await);
    }

    private void deadlock() {
        Thread main = Thread.currentThread();
        Thread.ofPlatform().daemon().start(() -> {
            awaitFile("release");
            main.interrupt();
        });
        receive(AWAITED[rank], 3, 8);
    }

    private void flood() {
        if (rank == 0) {
            for (int i = 0; i < FLOOD_MESSAGES; i++) job.send(3, 4, message(0, 3, 4096));
        } else if (rank == 3) {
            for (int i = 0; i < FLOOD_MESSAGES; i++) receive(0, 4, 4096);
            for (int peer = 0; peer < 3; peer++) job.send(peer, 5, message(3, peer, 8));
            return;
        }
        receive(3, 5, 8);
    }

    // Ranks 0 and 2 have an idle connection, and rank 3 has data under way.
    private void talkAcrossTheCut() {
        if (rank == 0 || rank == 2) receive(2 - rank, 6, 8);
        if (rank == 3) job.ssend(2, 6, message(3, 2, 8));
    }

    private void dialAcrossTheCut() {
        if (rank == 1) job.ssend(2, 7, message(1, 2, 8));
        if (rank == 2) receive(1, 7, 8);
    }

    private void survive() {
        if (rank == 0) job.ssend(3, 8, message(0, 3, 4096));
        if (rank == 3) receive(0, 8, 4096);
    }

    private void choke() {
        if (rank != 0) return;
        for (int i = 0; i < FLOOD_MESSAGES; i++) job.send(3, 9, message(0, 3, 4096));
        receive(3, 9, 8);
    }

    private void receive(int source, long tag, int size) {
        MemorySegment buffer = job.allocate(size);
        job.receive(source, tag, buffer);
        if (buffer.mismatch(message(source, rank, size)) >= 0) throw new AssertionError("wrong bytes from " + source);
    }

    private MemorySegment message(int from, int to, int size) {
        byte[] bytes = new byte[size];
        new Random(16L * size + 4L * from + to).nextBytes(bytes);
        MemorySegment message = job.allocate(size);
        MemorySegment.copy(bytes, 0, message, JAVA_BYTE, 0, size);
        return message;
    }

    private void awaitFile(String name) {
        Await.until("the step " + name, () -> Files.exists(folder.resolve(name)));
    }

    private void say(String text) {
        System.out.print("rank " + rank + " " + text + "\n");
    }
}
