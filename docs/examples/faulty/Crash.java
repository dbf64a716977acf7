import dev.floe.engine.Floe;
import dev.floe.engine.Job;

/** Rank 1 calls crash.c, in the library that the argument names. */
void main(String[] arguments) throws Throwable {
    var library = SymbolLookup.libraryLookup(Path.of(arguments[0]), Arena.global());
    var signature = FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT);
    var store = Linker.nativeLinker().downcallHandle(library.findOrThrow("store"), signature);
    try (Job job = Floe.join()) {
        if (job.rank() == 1) IO.println((int) store.invokeExact(21));
        job.barrier();
    }
}
