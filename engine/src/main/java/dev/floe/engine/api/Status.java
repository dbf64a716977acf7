package dev.floe.engine.api;

/**
 * What a receive or a probe matched. It is immutable, and keeps these three components in every release.
 *
 * @param source the sender's rank in the group that received; on a {@link Worker}, its {@link Endpoint#id()}
 * @param tag the message's tag
 * @param length the message's size in bytes
 */
public record Status(int source, long tag, long length) {
    /** What a request that receives no message gives. */
    public static final Status NONE = new Status(-1, -1, 0);
}
