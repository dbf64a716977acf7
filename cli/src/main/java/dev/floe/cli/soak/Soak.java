package dev.floe.cli.soak;

import dev.floe.engine.os.Deadline;
import dev.floe.engine.schema.ChoiceColumn;
import dev.floe.engine.state.FloeDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts the members through one mishap after another. After each, every pair must finish a conversation again. */
final class Soak {
    /** These are never killed, so that a leak has the whole run to show. */
    static final int SURVIVORS = 2;

    private static final Duration POLL_TIME = Duration.ofMillis(50);
    private static final int MAX_STOP_MILLIS = 1000;

    enum Mishap {
        KILL,
        STOP,
        RESET,
        FILL,
        SPAWN
    }

    /**
     * What a run did.
     *
     * @param before the survivors' usage after the warm-up
     */
    record Report(
            long seed,
            long bytesCompared,
            long conversationsFinished,
            long conversationsBroken,
            Map<String, Long> mishaps,
            List<Usage> before,
            List<Usage> after) {}

    interface Condition {
        boolean holds() throws Finding, InterruptedException;
    }

    private final Members group;
    private final long seed;
    private final Random random;
    private final List<Member> members;
    private final Map<String, Long> mishaps = new TreeMap<>();
    private final long[] totals = new long[3];

    Soak(Members group, long seed) {
        this.group = group;
        members = group.all;
        this.seed = seed;
        random = new Random(seed);
    }

    Report run(Duration duration) throws Finding, IOException, InterruptedException {
        for (int i = 0; i < group.count; i++) members.add(new Member(group, i, random.nextLong(), MemberMain.class));
        connect(null);
        awaitProgress("the start");
        Deadline end = Deadline.after(duration);
        Deadline warm = Deadline.after(duration.dividedBy(5));
        while (!warm.hasPassed()) sufferEach();
        List<Usage> before = measureAtRest();
        connect(null);
        do sufferEach();
        while (!end.hasPassed());
        List<Usage> after = measureAtRest();
        for (int i = 0; i < SURVIVORS; i++) {
            if (!after.get(i).exceeds(before.get(i))) continue;
            throw new Finding(members.get(i) + " grew from " + before.get(i) + " to " + after.get(i));
        }
        for (Member member : members) addTotals(member);
        group.finish();
        return new Report(seed, totals[0], totals[1], totals[2], mishaps, before, after);
    }

    private void sufferEach() throws Finding, IOException, InterruptedException {
        List<Mishap> order = new ArrayList<>(List.of(Mishap.values()));
        if (group.isolation.isEmpty()) order.remove(Mishap.FILL);
        Collections.shuffle(order, random);
        for (Mishap mishap : order) {
            int number = random.nextInt(mishap == Mishap.KILL ? SURVIVORS : 0, members.size());
            String name = ChoiceColumn.label(mishap);
            suffer(mishap, number);
            mishaps.merge(name, 1L, Long::sum);
            awaitProgress("a " + name + " of rank " + number);
        }
    }

    private void suffer(Mishap mishap, int number) throws Finding, IOException, InterruptedException {
        Member member = members.get(number);
        switch (mishap) {
            case KILL -> replace(number);
            case STOP -> member.stopFor(Duration.ofMillis(random.nextInt(MAX_STOP_MILLIS)));
            case RESET -> member.ask(MemberCommand.RESET);
            case FILL -> {
                member.ask(MemberCommand.FILL);
                awaitProgress("filling the shared memory of " + member);
                member.ask(MemberCommand.EMPTY);
            }
            case SPAWN -> {
                if (member.ask(MemberCommand.SPAWN).getFirst() != 0)
                    throw new Finding("a subprocess of " + member + " failed");
            }
        }
    }

    private void replace(int number) throws Finding, IOException, InterruptedException {
        Member victim = members.get(number);
        // Conversations under way go on, but nobody must dial a port that another program may get.
        connect(victim);
        addTotals(victim);
        victim.close();
        for (Path file : FloeDirectory.stateFiles(group.stateFolder())) {
            if (file.getFileName().toString().startsWith(victim.pid() + "-")) FloeDirectory.remove(file);
        }
        members.set(number, new Member(group, number, random.nextLong(), MemberMain.class));
        connect(null);
    }

    private void connect(@Nullable Member spared) throws Finding, InterruptedException {
        for (Member member : members) {
            List<Long> ports = new ArrayList<>();
            for (Member other : members) {
                if (!other.equals(member)) ports.add(other.equals(spared) ? 0 : other.port());
            }
            member.ask(MemberCommand.CALL, ports.toArray(Long[]::new));
        }
    }

    private void awaitProgress(String cause) throws Finding, InterruptedException {
        Map<Member, List<Long>> earlier = new HashMap<>();
        for (Member member : members) earlier.put(member, member.ask(MemberCommand.PROGRESS));
        for (Map.Entry<Member, List<Long>> before : earlier.entrySet()) {
            await(before.getKey() + " hangs after " + cause, () -> {
                List<Long> now = before.getKey().ask(MemberCommand.PROGRESS);
                return IntStream.range(0, now.size())
                        .allMatch(line -> now.get(line) > before.getValue().get(line));
            });
        }
    }

    private List<Usage> measureAtRest() throws Finding, InterruptedException {
        Long[] nobody = Collections.nCopies(group.count - 1, 0L).toArray(Long[]::new);
        for (Member member : members) member.ask(MemberCommand.CALL, nobody);
        for (Member member : members) {
            await(
                    "a conversation of " + member + " never ends",
                    () -> member.ask(MemberCommand.TOTALS).getLast() == 0);
        }
        List<Usage> usage = new ArrayList<>();
        for (Member survivor : members.subList(0, SURVIVORS)) usage.add(survivor.usageAtRest());
        return usage;
    }

    private void addTotals(Member member) throws Finding, InterruptedException {
        List<Long> own = member.ask(MemberCommand.TOTALS);
        Arrays.setAll(totals, i -> totals[i] + own.get(i));
    }

    static void await(String complaint, Condition condition) throws Finding, InterruptedException {
        Deadline deadline = Deadline.after(Member.PATIENCE);
        while (!condition.holds()) {
            if (deadline.hasPassed()) throw new Finding(complaint);
            Thread.sleep(POLL_TIME);
        }
    }
}
