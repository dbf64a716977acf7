package dev.floe.engine.fault;

/** What a process does at a fault. It does them in this order, however they are listed. */
public enum Action {
    BACKTRACE,
    SNAPSHOT,
    FREEZE,
    /** Freezes, and opens the fitting debugger on the process's terminal. */
    DEBUG
}
