package dev.floe.engine.transport.ofi;

/** One operation at a time that libfabric works on. Its context is the provider's to write until it completes. */
final class OperationContext {
    /** Hears of a completion. It only takes note: it may run inside a send, or on another thread than the worker's. */
    interface Owner {
        /** The error is 0 for success. The length is that of a received message. */
        void completed(OperationContext operation, long length, int error);
    }

    final long context;
    final long buffer;
    final long descriptor;
    Owner owner = (_, _, _) -> {};
    long length;

    OperationContext(long context, long buffer, long descriptor) {
        this.context = context;
        this.buffer = buffer;
        this.descriptor = descriptor;
    }
}
