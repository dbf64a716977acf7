package dev.floe.cli.soak;

/** Something that the soak is there to find: a wrong byte, a hang, a leak. */
final class Finding extends Exception {
    Finding(String message) {
        super(message);
    }
}
