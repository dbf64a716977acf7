package dev.floe.probes.diagnosis;

import dev.floe.engine.schema.EnvelopeSchema;
import dev.floe.engine.schema.GroupSchema;
import dev.floe.engine.schema.NumberColumn;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.QueueSchema.Operation;
import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.schema.WaitSchema;
import dev.floe.engine.schema.WaitSchema.Mode;
import dev.floe.engine.schema.Writer;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.engine.state.TableImage;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.Reading;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Ranks that run random programs on a model of MPI's matching, and the rows that the monitor would write for them.
 * Messages arrive, and standard sends are buffered, as chance has it.
 */
final class ModelledMpi {
    private static final int ANY = -1;
    private static final long NOW = 1_000_000;

    /** Two of them share a bucket. */
    private static final int[] TAGS = {1, 2, 17};

    private static final class Request {
        long id, ordinal, awaitedBy;
        int owner, peer, tag;
        long context;
        Operation operation;
        Request match;
        boolean buffered;

        boolean isDone() {
            return match != null || buffered;
        }

        boolean takes(Request send) {
            return context == send.context && (peer == ANY || peer == send.owner) && (tag == ANY || tag == send.tag);
        }
    }

    private static final class Rank {
        final List<Request> pending = new ArrayList<>();
        final List<Request> unexpected = new ArrayList<>();
        final List<Request> onTheWay = new ArrayList<>();
        final Map<List<Integer>, RowImage> envelopes = new HashMap<>();
        Mode mode = Mode.OUTSIDE;
        long waitId;
        int callsLeft;
    }

    private final Random random;
    private final List<Rank> ranks = new ArrayList<>();
    private long lastId;

    ModelledMpi(long seed) {
        random = new Random(seed);
        for (int size = 2 + random.nextInt(3); ranks.size() < size; ) {
            ranks.add(new Rank());
            ranks.getLast().callsLeft = 1 + random.nextInt(12);
        }
    }

    /** The id of a rank's wait, which changes when it goes on. */
    long waitOf(int rank) {
        return ranks.get(rank).waitId;
    }

    Set<Integer> blocked() {
        return IntStream.range(0, ranks.size())
                .filter(rank -> isWaiting(ranks.get(rank)))
                .boxed()
                .collect(Collectors.toSet());
    }

    private static boolean isWaiting(Rank rank) {
        return rank.mode == Mode.ALL || rank.mode == Mode.ANY;
    }

    /** Does one thing that can be done, and gives false if there is none. */
    boolean step() {
        List<Runnable> possible = new ArrayList<>();
        for (Rank rank : ranks) {
            if (!rank.onTheWay.isEmpty()) possible.add(() -> deliver(rank));
            if (rank.mode == Mode.OUTSIDE) possible.add(() -> call(rank));
            List<Request> awaited = rank.pending.stream()
                    .filter(request -> request.awaitedBy == rank.waitId)
                    .toList();
            List<Request> done = awaited.stream().filter(Request::isDone).toList();
            if (rank.mode == Mode.ALL && done.size() == awaited.size()) possible.add(() -> finish(rank, done));
            if (rank.mode == Mode.ANY && !done.isEmpty()) possible.add(() -> finish(rank, done.subList(0, 1)));
        }
        if (!possible.isEmpty()) possible.get(random.nextInt(possible.size())).run();
        return !possible.isEmpty();
    }

    private void call(Rank rank) {
        rank.waitId = ++lastId;
        if (rank.callsLeft-- <= 0 && rank.pending.isEmpty()) {
            rank.mode = Mode.FINAL;
        } else if (rank.callsLeft < 0 || (!rank.pending.isEmpty() && random.nextInt(4) == 0)) {
            rank.mode = random.nextBoolean() ? Mode.ALL : Mode.ANY;
            Request first = rank.pending.get(random.nextInt(rank.pending.size()));
            rank.pending.stream()
                    .filter(request -> request.id == first.id || random.nextBoolean())
                    .forEach(request -> request.awaitedBy = rank.waitId);
        } else {
            start(rank);
        }
    }

    private void start(Rank rank) {
        Request request = new Request();
        request.id = ++lastId;
        request.owner = ranks.indexOf(rank);
        request.peer = random.nextInt(ranks.size());
        request.tag = TAGS[random.nextInt(1 + random.nextInt(TAGS.length))];
        request.context = random.nextInt(8) == 0 ? 32 : 0;
        request.operation = List.of(
                        Operation.SEND,
                        Operation.SEND,
                        Operation.SYNCHRONOUS_SEND,
                        Operation.RECEIVE,
                        Operation.RECEIVE)
                .get(random.nextInt(5));
        if (request.operation == Operation.RECEIVE) {
            if (random.nextInt(3) == 0) request.peer = ANY;
            if (random.nextInt(3) == 0) request.tag = ANY;
            rank.unexpected.stream().filter(request::takes).findFirst().ifPresent(send -> match(request, send));
            rank.unexpected.remove(request.match);
        } else {
            request.buffered = request.operation == Operation.SEND && random.nextInt(3) > 0;
            request.ordinal = count(
                    rank,
                    request.peer,
                    request,
                    EnvelopeSchema.SENT,
                    EnvelopeSchema.SENT_TAGS,
                    EnvelopeSchema.SENT_HASHES);
            ranks.get(request.peer).onTheWay.add(request);
        }
        rank.pending.add(request);
    }

    private static void match(Request receive, Request send) {
        receive.match = send;
        send.match = receive;
    }

    // Only the messages of one sender keep their order.
    private void deliver(Rank rank) {
        int sender = rank.onTheWay.get(random.nextInt(rank.onTheWay.size())).owner;
        Request send = rank.onTheWay.stream()
                .filter(message -> message.owner == sender)
                .findFirst()
                .orElseThrow();
        rank.onTheWay.remove(send);
        rank.pending.stream()
                .filter(receive ->
                        receive.operation == Operation.RECEIVE && receive.match == null && receive.takes(send))
                .findFirst()
                .ifPresentOrElse(receive -> match(receive, send), () -> rank.unexpected.add(send));
    }

    private void finish(Rank rank, List<Request> done) {
        rank.mode = Mode.OUTSIDE;
        rank.waitId = ++lastId;
        rank.pending.removeAll(done);
        for (Request request : done) {
            if (request.operation == Operation.RECEIVE)
                count(
                        rank,
                        request.match.owner,
                        request.match,
                        EnvelopeSchema.RECEIVED,
                        EnvelopeSchema.RECEIVED_TAGS,
                        EnvelopeSchema.RECEIVED_HASHES);
        }
    }

    private static long count(
            Rank rank, int peer, Request send, NumberColumn count, NumberColumn tags, NumberColumn hashes) {
        int bucket = EnvelopeSchema.bucket(send.context, send.tag);
        RowImage row = rank.envelopes.getOrDefault(
                List.of(peer, bucket),
                blank(EnvelopeSchema.TABLE).with(EnvelopeSchema.PEER, peer).with(EnvelopeSchema.BUCKET, bucket));
        rank.envelopes.put(
                List.of(peer, bucket),
                row.with(count, row.number(count) + 1)
                        .with(tags, row.number(tags) + send.tag)
                        .with(hashes, row.number(hashes) + EnvelopeSchema.hash(send.context, send.tag)));
        return row.number(count) + 1;
    }

    static RowImage blank(TableSchema table) {
        return new RowImage(table.columns(Writer.MONITOR).stream()
                .collect(Collectors.toMap(
                        column -> column.name(), column -> column instanceof NumberColumn ? (Object) 0L : "")));
    }

    /** @param age how long every wait has lasted and been tried */
    JobState read(long age, UnaryOperator<RowImage> damage) {
        List<Reading> readings = new ArrayList<>();
        for (Rank rank : ranks) {
            RowImage process = blank(ProcessSchema.TABLE)
                    .with(ProcessSchema.WRITER, Writer.MONITOR)
                    .with(ProcessSchema.RANK, ranks.indexOf(rank))
                    .with(ProcessSchema.SIZE, ranks.size())
                    .with(ProcessSchema.STAGE, ProcessSchema.Stage.JOINED);
            RowImage wait = blank(WaitSchema.TABLE)
                    .with(WaitSchema.ID, rank.waitId)
                    .with(WaitSchema.MODE, rank.mode)
                    .with(WaitSchema.SINCE, NOW - age)
                    .with(WaitSchema.TRIED_MILLIS, age)
                    .with(WaitSchema.THREADS, 1);
            Map<TableSchema, Stream<RowImage>> tables = Map.of(
                    ProcessSchema.TABLE, Stream.of(process),
                    WaitSchema.TABLE, Stream.of(wait),
                    QueueSchema.TABLE, rank.pending.stream().map(ModelledMpi::row),
                    EnvelopeSchema.TABLE, rank.envelopes.values().stream(),
                    GroupSchema.TABLE,
                            LongStream.of(0, 32)
                                    .mapToObj(context -> blank(GroupSchema.TABLE)
                                            .with(GroupSchema.CONTEXT, context)
                                            .with(GroupSchema.SIZE, ranks.size())));
            List<TableImage> images = tables.entrySet().stream()
                    .map(table -> new TableImage(
                            table.getKey().name(), table.getValue().map(damage).toList(), 0, 0))
                    .toList();
            readings.add(new Reading(new StateImage(images), Phase.RUNNING, NOW, "", ""));
        }
        return new Capture(readings, List.of()).jobs().getFirst();
    }

    private static RowImage row(Request request) {
        return blank(QueueSchema.TABLE)
                .with(
                        QueueSchema.KIND,
                        request.operation == Operation.RECEIVE ? QueueSchema.Kind.POSTED : QueueSchema.Kind.SENDING)
                .with(QueueSchema.OPERATION, request.operation)
                .with(QueueSchema.ID, request.id)
                .with(QueueSchema.ORDINAL, request.ordinal)
                .with(QueueSchema.AWAITED_BY, request.awaitedBy)
                .with(QueueSchema.CONTEXT, request.context)
                .with(QueueSchema.PEER, request.peer)
                .with(QueueSchema.TAG, Math.max(request.tag, 0))
                .with(QueueSchema.MASK, request.tag == ANY ? 0 : -1);
    }
}
