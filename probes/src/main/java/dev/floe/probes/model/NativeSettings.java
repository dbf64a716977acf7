package dev.floe.probes.model;

import dev.floe.engine.schema.SettingSchema;
import dev.floe.engine.schema.VariableSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.probes.library.Library;
import java.util.LinkedHashMap;
import java.util.Map;

/** What was set for a watched process. Its state file has this much of its variables, also when it cannot be asked. */
public final class NativeSettings {
    public static final String DEFAULT = "default";
    public static final String ENVIRONMENT = "environment";
    public static final String LAUNCHER = "launcher";
    public static final String READ_ONLY = "read-only";

    private NativeSettings() {}

    /** Rows of {@link VariableSchema}, by the names that the libraries list. */
    public static Map<String, RowImage> of(StateImage image) {
        Map<String, RowImage> rows = new LinkedHashMap<>();
        for (RowImage setting : image.table(SettingSchema.TABLE).rows()) {
            String written = setting.text(SettingSchema.NAME);
            if (Library.isNoSetting(written) || Library.isSetByLaunchers(written)) continue;
            String name = written.replaceFirst("^OMPI_MCA_", "");
            String source = setting.text(SettingSchema.SOURCE);
            RowImage earlier = rows.get(name);
            // The environment is recorded last, but what a program sets overrides it.
            if (earlier != null && source.equals(ENVIRONMENT)) continue;
            rows.put(
                    name,
                    RowImage.EMPTY
                            .with(VariableSchema.NAME, name)
                            .with(VariableSchema.VALUE, setting.text(SettingSchema.VALUE))
                            .with(VariableSchema.SOURCE, source)
                            .with(VariableSchema.ORIGIN, source)
                            .with(VariableSchema.SCOPE, READ_ONLY)
                            .with(VariableSchema.LEVEL, 1));
        }
        return rows;
    }
}
