module example {
    requires dev.floe.engine;
}
