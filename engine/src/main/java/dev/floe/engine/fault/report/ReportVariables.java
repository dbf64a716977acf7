package dev.floe.engine.fault.report;

import dev.floe.engine.variable.Variable;

/** The settings of fault reports. */
public final class ReportVariables {
    static final Variable<String> SOURCE_PATH = Variable.text("fault_source_path", "")
            .level(3)
            .help("Folders and archives, separated by colons, that hold the program's sources. They are searched"
                    + " before the working directory and the surroundings of the class path.")
            .declare();

    private ReportVariables() {}
}
