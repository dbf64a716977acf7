package dev.floe.cli.launch;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A rank that plays the part which its first argument names. It uses nothing but the engine. */
public final class Actor {
    private Actor() {}

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "tour" -> tour(List.of(arguments).subList(1, arguments.length));
            case "alone" -> sum();
            case "describe" -> describe();
            case "absent" -> {
                if (!System.getenv("FLOE_RANK").equals("1")) sum();
            }
            case "flood" -> {
                System.err.println("flooding");
                while (true) System.out.println("x".repeat(100_000));
            }
            case "stubborn" -> stubborn();
            default -> lastRankFails(arguments[0]);
        }
    }

    /** Joins twice, and between the two starts a subprocess that joins too. */
    private static void tour(List<String> arguments) throws Exception {
        if (sum() == 0) {
            String java = System.getProperty("java.home") + "/bin/java";
            String classPath = System.getProperty("java.class.path");
            new ProcessBuilder(
                            java,
                            "--enable-native-access=ALL-UNNAMED",
                            "-cp",
                            classPath,
                            Actor.class.getName(),
                            "alone")
                    .inheritIO()
                    .start()
                    .waitFor();
            System.out.println("arguments " + arguments);
        }
        sum();
    }

    private static int sum() {
        try (Job job = Floe.join()) {
            MemorySegment number = job.allocate(Integer.BYTES);
            number.set(ValueLayout.JAVA_INT, 0, job.rank());
            if (job.rank() > 0) job.send(0, 1, number);
            int sum = 0;
            for (int peer = 1; job.rank() == 0 && peer < job.size(); peer++) {
                job.receive(peer, 1, number);
                sum += number.get(ValueLayout.JAVA_INT, 0);
            }
            if (job.rank() == 0) System.out.println("size " + job.size() + " sum " + sum);
            return job.rank();
        }
    }

    private static void describe() throws Exception {
        System.out.println("input " + IO.readln());
        System.out.println("property " + System.getProperty("colour"));
        System.out.println("class path " + System.getProperty("java.class.path"));
        Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("Cpus_allowed_list"))
                .forEach(System.out::println);
        for (int i = 0; i < 300; i++) System.out.printf("%s-%s-%s%n", "a", "b", "c");
        System.err.print("no line end");
    }

    /** Never joins, has a subprocess, and does not end when it is asked to. */
    private static void stubborn() throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            System.out.println("asked to end");
            stay();
        }));
        Process child = new ProcessBuilder("/bin/sleep", "300").start();
        System.out.println("pids " + ProcessHandle.current().pid() + " " + child.pid());
        stay();
    }

    private static void lastRankFails(String how) throws Exception {
        try (Job job = Floe.join()) {
            job.barrier();
            if (job.rank() == job.size() - 1) {
                if (how.equals("throw")) throw new SlowToDescribe();
                if (how.equals("crash")) throw new IllegalStateException("on purpose");
                if (how.equals("abort")) job.abort(42, "the mesh is missing");
                if (how.equals("leave")) System.exit(0);
                Runtime.getRuntime().halt(7);
            }
            if (List.of("halt", "crash", "abort").contains(how)) stay();
            if (how.equals("outlive")) System.out.println("outlived " + IO.readln());
            else job.receive(job.size() - 1, 1, job.allocate(1));
        }
    }

    private static void stay() {
        while (true) LockSupport.park();
    }

    /** Its rank closes the job at once and ends only after the peers, which fail because it closed. */
    private static final class SlowToDescribe extends RuntimeException {
        private boolean described;

        @Override
        public synchronized String getMessage() {
            while (!described && !Files.exists(Path.of(System.getenv("FLOE_JOB_FOLDER"), "0.ended"))) {
                LockSupport.parkNanos(10_000_000);
            }
            described = true;
            return "the real cause";
        }
    }
}
