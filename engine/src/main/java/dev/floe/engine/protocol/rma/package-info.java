/** Remote memory: put, get and atomics, by loads and stores where the region can be mapped and else by frames. */
@NullMarked
package dev.floe.engine.protocol.rma;

import org.jspecify.annotations.NullMarked;
