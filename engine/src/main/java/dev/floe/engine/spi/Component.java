package dev.floe.engine.spi;

/** One of the interchangeable parts of a framework, such as a transport. Both methods may be called on any thread. */
public interface Component {
    /** Gives the word by which users select this component: lower case, and unique in its framework. */
    String name();

    /** Gives the rank among the framework's components. The highest is tried first. */
    int priority();
}
