package dev.floe.engine.collective;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.Group;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import dev.floe.engine.protocol.RequestChain;
import dev.floe.engine.variable.Handle;
import dev.floe.engine.variable.Registry;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Ranks as threads, on wires that are stricter than any transport: no send is done before its receive is posted, every
 * request must be ended, and when all ranks wait for one another their requests fail at once with {@link #STUCK}.
 */
final class StrictChannels {
    static final String STUCK = "every rank waits";

    private final List<Transfer> pending = new ArrayList<>();
    private final AtomicInteger unended = new AtomicInteger();
    private final int[] nextContext;
    private int running;

    private StrictChannels(int ranks) {
        nextContext = IntStream.generate(() -> 2).limit(ranks).toArray();
        running = ranks;
    }

    static void run(String setting, int ranks, Consumer<Group> body) {
        List<Throwable> failures = failures(setting, ranks, body);
        if (!failures.isEmpty()) throw new AssertionError(failures.toString(), failures.getFirst());
    }

    /** Runs the body on each rank under a setting {@code name=value}, and gives what the ranks threw. */
    static List<Throwable> failures(String setting, int ranks, Consumer<Group> body) {
        StrictChannels wires = new StrictChannels(ranks);
        List<Throwable> failures = new ArrayList<>();
        String name = setting.startsWith("collective=")
                ? CollectiveVariables.SELECTION.name()
                : CollectiveVariables.THRESHOLD.name();
        try (Handle _ = Registry.global().override(name, setting.substring(name.length() + 1))) {
            List<CompletableFuture<Void>> threads = IntStream.range(0, ranks)
                    .mapToObj(rank -> CompletableFuture.runAsync(
                            () -> wires.runRank(rank, body), Thread.ofPlatform().daemon()::start))
                    .toList();
            for (CompletableFuture<Void> thread : threads) {
                try {
                    thread.join();
                } catch (CompletionException e) {
                    failures.add(e.getCause());
                }
            }
        }
        assertThat(wires.unended).as("requests left on the buffers").hasValue(0);
        return failures;
    }

    private void runRank(int rank, Consumer<Group> body) {
        Member job = new Member(0, IntStream.range(0, nextContext.length).toArray(), rank);
        try {
            body.accept(job);
        } finally {
            job.release();
            stopRunning();
        }
    }

    private synchronized void stopRunning() {
        if (--running > 0) return;
        for (Transfer transfer : List.copyOf(pending)) {
            if (transfer.awaited) finish(transfer, new RequestException(RequestException.Kind.TIMEOUT, -1, STUCK));
        }
    }

    private synchronized Transfer post(Transfer fresh) {
        unended.incrementAndGet();
        for (Transfer old : pending) {
            boolean matches = old.sends != fresh.sends
                    && old.route.equals(fresh.route)
                    && ((old.tag ^ fresh.tag) & old.mask & fresh.mask) == 0;
            if (!matches) continue;
            deliver(fresh.sends ? fresh : old, fresh.sends ? old : fresh);
            return fresh;
        }
        pending.add(fresh);
        return fresh;
    }

    private void deliver(Transfer send, Transfer receive) {
        boolean fits = send.memory.byteSize() <= receive.memory.byteSize();
        if (fits) receive.memory.copyFrom(send.memory);
        receive.status = new Status(0, send.tag, send.memory.byteSize());
        finish(send, null);
        finish(receive, fits ? null : new RequestException(RequestException.Kind.TRUNCATED, -1, "truncated"));
    }

    private void finish(Transfer transfer, RequestException failure) {
        pending.remove(transfer);
        if (transfer.awaited) running++;
        if (failure == null) transfer.done.complete(transfer.status);
        else transfer.done.completeExceptionally(failure);
    }

    private final class Transfer extends Request {
        final CompletableFuture<Status> done = new CompletableFuture<>();
        final boolean sends;
        final List<Integer> route;
        final long tag;
        final long mask;
        final MemorySegment memory;
        Status status = Status.NONE;
        boolean awaited;

        Transfer(boolean sends, List<Integer> route, long tag, long mask, MemorySegment memory) {
            this.sends = sends;
            this.route = route;
            this.tag = tag;
            this.mask = mask;
            this.memory = memory;
        }

        @Override
        public Status await() {
            unended.decrementAndGet();
            synchronized (StrictChannels.this) {
                awaited = !done.isDone();
                if (awaited) stopRunning();
            }
            try {
                return done.join();
            } catch (CompletionException e) {
                throw (RequestException) e.getCause();
            }
        }

        @Override
        public boolean cancel() {
            synchronized (StrictChannels.this) {
                return pending.remove(this);
            }
        }

        @Override
        public boolean test() {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean test(Duration timeout) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void whenDone(Callback callback) {
            throw new UnsupportedOperationException();
        }
    }

    private final class Member extends CollectivesOnly implements CollectiveChannel {
        private final int context;
        private final int[] members;
        private final int self;
        private long matchedTag;

        Member(int context, int[] members, int self) {
            this.context = context;
            this.members = members;
            this.self = self;
        }

        @Override
        public int rank() {
            return Arrays.stream(members).boxed().toList().indexOf(self);
        }

        @Override
        public int size() {
            return members.length;
        }

        @Override
        protected CollectiveChannel wire() {
            return this;
        }

        @Override
        protected CollectiveGroup subgroup(int newContext, int[] chosen) {
            return new Member(
                    newContext, Arrays.stream(chosen).map(this::jobRank).toArray(), self);
        }

        @Override
        public Request send(int peer, long tag, MemorySegment data, long offset, long length) {
            return post(
                    new Transfer(true, List.of(context, self, members[peer]), tag, -1, data.asSlice(offset, length)));
        }

        @Override
        public Request receive(int peer, long tag, long mask, MemorySegment buffer, long offset, long length) {
            return post(new Transfer(
                    false, List.of(context, members[peer], self), tag, mask, buffer.asSlice(offset, length)));
        }

        @Override
        public long await(Request request) {
            Status status = request.await();
            matchedTag = status.tag();
            return status.length();
        }

        @Override
        public Request chain(String name, List<RequestChain.Step> steps, Runnable release) {
            throw new UnsupportedOperationException("only a worker runs chains");
        }

        @Override
        public long matchedTag() {
            return matchedTag;
        }

        @Override
        public void abandon(Request request) {
            request.cancel();
            unended.decrementAndGet();
        }

        @Override
        public int nextContext() {
            return nextContext[self];
        }

        @Override
        public void useContext(int used) {
            nextContext[self] = used + 2;
        }

        @Override
        public int jobRank(int rank) {
            return members[rank];
        }

        @Override
        public int context() {
            return context;
        }

        @Override
        public int workerId() {
            return self;
        }
    }
}
