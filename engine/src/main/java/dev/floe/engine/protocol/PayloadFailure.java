package dev.floe.engine.protocol;

/** Carries what a payload threw, of whatever kind, so that it is not taken for a failure of the engine. */
final class PayloadFailure extends RuntimeException {
    PayloadFailure(Throwable cause) {
        super(cause.toString(), cause, false, false);
    }
}
