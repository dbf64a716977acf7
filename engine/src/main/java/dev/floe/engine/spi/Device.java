package dev.floe.engine.spi;

import java.util.Map;

/**
 * Something that a transport sends through, such as a network interface.
 *
 * @param name such as {@code eth0}
 * @param type {@code loopback}, {@code intra-node} or {@code network}
 * @param attributes its limits and addresses as text for people, in the order to show them
 */
public record Device(String name, String type, Map<String, String> attributes) {}
