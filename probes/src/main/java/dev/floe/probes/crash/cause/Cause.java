package dev.floe.probes.crash.cause;

import dev.floe.probes.os.Labelled;
import java.util.List;

/** Why a job failed, in the order of a job's life. */
public enum Cause implements Labelled {
    NOT_ENOUGH_SLOTS(
            "the job asks for more processes than the launcher has slots for",
            "Start fewer processes, or give the hosts more slots with a host file or --host NAME:N. --oversubscribe lets Open MPI's ranks share cores."),
    ALLOCATION_REFUSED(
            "the batch system refused the request",
            "Compare the nodes, memory, time, account and queue that the job asks for with what the queue allows, or with what the allocation has left."),
    BAD_LAUNCH_OPTION(
            "the launcher or the MPI refused an option, a setting or the list of hosts",
            "Correct what is quoted. The launchers of Open MPI and MPICH take different options, so check which one is first on the PATH."),
    BINDING_FAILED(
            "the processes could not be placed on the CPUs as asked",
            "Compare the mapping and binding options with the CPUs that the job was given. Try --bind-to none, or srun --cpu-bind=none."),
    CANNOT_EXECUTE(
            "a program could not be started",
            "Check that the file and the working folder exist on every host, that the file is executable and built for that host, and that it is given as ./NAME or is on the PATH."),
    MISSING_LIBRARY(
            "a library that the program needs could not be loaded",
            "Load the modules that the program was built with, or add the library's folder to LD_LIBRARY_PATH, on every host. ldd lists what is missing."),
    VERSION_MISMATCH(
            "parts of the job come from versions that do not fit together",
            "Use one installation to build, launch and run, on every host. Compare what 'which mpirun' and ldd print on each."),
    DAEMON_LAUNCH_FAILED(
            "the launcher could not start its daemon on a host",
            "Check that 'ssh HOST true' works without a question, that the same MPI is at the same path there, and that the host can connect back."),
    LAUNCHER_MISMATCH(
            "the launcher and the program's MPI do not speak the same start-up protocol",
            "Use the mpirun of the MPI that the program is linked to. With srun, choose a protocol that this MPI was built for: 'srun --mpi=list' shows them."),
    INIT_FAILED(
            "MPI could not start",
            "Try a program that only calls MPI_Init, with the same launcher. 'floe doctor' tries this host's launchers, and 'floe check' the settings."),
    OUT_OF_MEMORY(
            "the job ran out of memory",
            "Ask for more memory, put fewer ranks on each host, or make the problem smaller. If the use grows with time, look for a leak."),
    TIME_LIMIT(
            "the job reached its time limit",
            "Ask for more time, or write checkpoints. If the output had stopped long before, the job hung: 'floe watch --hang-timeout' says where."),
    LOCKED_MEMORY_LIMIT(
            "the network could not lock the memory that it needs",
            "Make 'ulimit -l' unlimited inside the job, on every host. The limit comes from the batch daemon or sshd; a container needs --ulimit memlock=-1."),
    SHARED_MEMORY_FULL(
            "there is no room for shared memory",
            "Check 'df /dev/shm' on that host, and remove what earlier jobs have left. In a container, raise --shm-size."),
    DISK_FULL(
            "a disk or a quota is full",
            "Check df and your quota for the folders that the job writes to, TMPDIR included."),
    IO_ERROR(
            "a file could not be opened, read or written",
            "Check the path, the permissions and the free space on every host, and that no other job uses the file. Parallel I/O needs the same calls on all ranks."),
    RESOURCE_LIMIT(
            "the job reached a limit on files, processes or handles",
            "Compare 'ulimit -a' inside the job with what it needs, and raise that limit or start fewer ranks and threads on each host."),
    KILLED(
            "a process was killed with SIGKILL, and the log does not say by whom",
            "The usual sender is the kernel, when memory runs out: look at dmesg on that host, or at the batch system's record of the job. Launchers also kill the other ranks when one has exited early."),
    TERMINATED(
            "the job was told to end by a signal, and the log does not say by whom",
            "Look at the batch system's record of the job for a limit or a cancellation, and at the other ranks' output for an earlier failure."),
    CANCELLED(
            "the job was cancelled or interrupted",
            "The batch system's record, as from sacct, says who did it. If the job seemed stuck, 'floe why' says where, while it runs."),
    NODE_FAILURE("a host of the job failed", "Submit the job again without that host, and tell the administrators."),
    NO_TRANSPORT(
            "the MPI found no network that it can use between the ranks",
            "Compare the transports and devices that the settings name with those that every host has. 'floe check' reads the settings, and 'floe doctor' the host."),
    PEER_UNREACHABLE(
            "a process could not reach another, or lost it",
            "Look first at the other side's output and host: a process that dies looks the same. If it was alive, check the link, the firewall and the choice of interface."),
    NETWORK_ERROR(
            "the network library reported an error",
            "Check that buffers stay allocated until their transfers end. Try another transport, such as UCX_TLS=tcp,self, to tell the program from the network."),
    SINGLE_COPY_DENIED(
            "the kernel does not let the ranks read each other's memory",
            "Give the container the capability SYS_PTRACE, or turn single-copy transfers off, as with UCX_TLS=^cma."),
    MESSAGE_TRUNCATED(
            "a message was longer than the buffer that received it",
            "Make the counts and datatypes of both sides agree, and check that the tags pair the right calls. 'floe watch --strict' names both lines."),
    INVALID_ARGUMENT(
            "an MPI call was given an invalid argument",
            "Check that argument; 'floe watch --on-error backtrace' shows the line. If a predefined handle is called invalid, the program was built with another MPI's headers."),
    COUNT_OVERFLOW(
            "a count or size was too large for 32 bits",
            "Send the data in pieces below 2 GiB, use a larger datatype, or use the calls for large counts, such as MPI_Send_c."),
    OUTSIDE_INIT(
            "MPI was called before MPI_Init or after MPI_Finalize, or one of those was called twice",
            "Look for destructors and libraries that call MPI at the start or the end. If the order is right, check with ldd that only one MPI is loaded."),
    EXIT_WITHOUT_FINALIZE(
            "a rank exited without finalizing",
            "Read that rank's last output, since it may have stopped at an error. Otherwise call MPI_Finalize on every path out of the program."),
    GPU_BUFFER(
            "GPU memory is used with an MPI that is not set up for it",
            "Use an MPI and a UCX with GPU support and turn it on (cuda_copy in UCX_TLS, MPICH_GPU_SUPPORT_ENABLED=1), or copy the data to the host first."),
    GPU_ERROR(
            "a call to the GPU failed",
            "Check which GPUs each rank sees and chooses, and that the driver fits the build. For a bad access, run under compute-sanitizer."),
    MPI_ERROR(
            "an MPI call failed",
            "Read the last line of the error for its reason. 'floe watch --on-error backtrace' shows the call's line and arguments."),
    USER_ABORT(
            "the program chose to abort the job",
            "The reason is the program's own. Read what that rank printed last, here or in the program's log."),
    PROGRAM_ERROR(
            "the program stopped at an error of its own",
            "Correct the code or the input at the place that the error names."),
    BAD_MEMORY_ACCESS(
            "a process used memory that it must not",
            "Look at the first frame of your own code. If it has no line, build with -g and run under 'floe watch'. AddressSanitizer finds the first bad access."),
    UNINITIALISED_VALUE(
            "a value was used before it was set",
            "Run valgrind with --track-origins=yes to see where it came from. Reports from inside the MPI alone are often padding, which its suppression file hides."),
    ILLEGAL_INSTRUCTION(
            "a process met an instruction that its CPU cannot run",
            "Most often the program or a library was built for a newer CPU. Build it on that host, or without -march=native or -xHost."),
    ARITHMETIC_ERROR(
            "a division by zero or another arithmetic fault stopped a process",
            "Look at the operands in the first frame. Build with -g for its line."),
    INTERNAL_ASSERTION(
            "an assertion failed",
            "If it is a library's, try a newer release, and check with 'floe watch --strict' that the program uses MPI correctly. Then report it with this log."),
    ABORTED("a process called abort", "Read what it printed last, and look at the frame that called abort."),
    HANG(
            "the job hung",
            "Compare the calls: each needs a partner that some other rank must reach. Run the job under 'floe watch', and 'floe why' says who waits for whom."),
    UNKNOWN(
            "the job failed, for a reason that Floe does not know",
            "Start at the first error. If the job has other output files, give Floe their folder."),
    NONE("nothing shows that the job failed", "Nothing needs to be done.");

    private final String meaning;
    private final String advice;

    Cause(String meaning, String advice) {
        this.meaning = meaning;
        this.advice = advice;
    }

    /** A clause, with no capital and no full stop. */
    public String meaning() {
        return meaning;
    }

    public String advice() {
        return advice;
    }

    public boolean isOneOf(Cause... causes) {
        return List.of(causes).contains(this);
    }

    /** Whether it comes from outside the job, so that what the ranks report is only its consequence. */
    public boolean isExternal() {
        return this == TIME_LIMIT || this == CANCELLED || this == NODE_FAILURE;
    }

    /** Whether a sign of this cause, even a mere warning, says why the other came about. */
    boolean explains(Cause other) {
        if (this == other || this == UNKNOWN || this == NONE) return false;
        return switch (other) {
            case UNKNOWN -> true;
            case INIT_FAILED, MPI_ERROR -> this != CANNOT_EXECUTE && !isEnding();
            case ABORTED -> this != CANNOT_EXECUTE && this != INIT_FAILED && !isEnding();
            case NO_TRANSPORT, NETWORK_ERROR -> isOneOf(LOCKED_MEMORY_LIMIT, SHARED_MEMORY_FULL, OUT_OF_MEMORY);
            case DAEMON_LAUNCH_FAILED, LAUNCHER_MISMATCH -> this == VERSION_MISMATCH;
            case BAD_MEMORY_ACCESS -> this == SHARED_MEMORY_FULL || this == GPU_BUFFER || this == VERSION_MISMATCH;
            case OUT_OF_MEMORY -> this == SHARED_MEMORY_FULL || this == LOCKED_MEMORY_LIMIT;
            case KILLED -> this == OUT_OF_MEMORY || this == HANG;
            case TIME_LIMIT, CANCELLED -> this == HANG;
            case TERMINATED -> this == HANG || this == MPI_ERROR;
            case USER_ABORT, EXIT_WITHOUT_FINALIZE -> this == OUT_OF_MEMORY || this == DISK_FULL;
            case DISK_FULL -> this == SHARED_MEMORY_FULL;
            case IO_ERROR, PROGRAM_ERROR -> this == DISK_FULL;
            default -> false;
        };
    }

    /** Whether it says only how a process ended, as launchers end the ranks after any failure. */
    boolean isEnding() {
        return this == KILLED || this == TERMINATED || this == ABORTED;
    }

    static Cause ofSignal(String name) {
        return switch (name) {
            case "SIGSEGV", "SIGBUS", "EXCEPTION_ACCESS_VIOLATION" -> BAD_MEMORY_ACCESS;
            case "SIGILL" -> ILLEGAL_INSTRUCTION;
            case "SIGFPE" -> ARITHMETIC_ERROR;
            case "SIGABRT" -> ABORTED;
            case "SIGKILL" -> KILLED;
            case "SIGXCPU" -> TIME_LIMIT;
            case "SIGXFSZ" -> RESOURCE_LIMIT;
            case "SIGTERM", "SIGINT", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGALRM" -> TERMINATED;
            default -> UNKNOWN;
        };
    }
}
