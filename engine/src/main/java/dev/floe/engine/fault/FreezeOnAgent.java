package dev.floe.engine.fault;

import dev.floe.engine.fault.report.Report;
import dev.floe.engine.schema.FaultSchema;
import dev.floe.engine.text.Log;
import dev.floe.engine.text.StackFrames;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Freezes a process where an exception of a chosen class arises, by adding a call to the end of its constructors.
 * JDWP's {@code onthrow} would open a port unasked, and would miss subclasses.
 */
public final class FreezeOnAgent implements ClassFileTransformer {
    private static final ClassDesc LOADER = ClassDesc.of("java.lang.ClassLoader");
    private static final ClassDesc METHOD = ClassDesc.of("java.lang.reflect.Method");

    private static final Set<String> LINKERS = Set.of("java.lang.invoke.MethodHandleNatives", "java.lang.ClassLoader");

    private final List<String> names;
    private final Set<String> unseen = ConcurrentHashMap.newKeySet();

    private FreezeOnAgent(List<String> names) {
        this.names = names;
        unseen.addAll(names);
    }

    /** Takes class names, separated by commas. The package and the enclosing class may be left out. */
    public static void premain(String classes, Instrumentation jvm)
            throws UnmodifiableClassException, ReflectiveOperationException {
        // The first reflective call throws and catches errors inside the JDK, which would call it again.
        FreezeOnAgent.class.getMethod("arose", Object.class).invoke(null, new Throwable());

        FreezeOnAgent agent =
                new FreezeOnAgent(List.of(classes.replace('$', '.').split(",", -1)));
        Runtime.getRuntime().addShutdownHook(new Thread(agent::warnOfUnseen, "floe-freeze-on"));
        jvm.addTransformer(agent, true);
        for (Class<?> type : jvm.getAllLoadedClasses()) {
            if (Throwable.class.isAssignableFrom(type) && agent.isChosen(type.getName())) {
                jvm.retransformClasses(type);
            }
        }
    }

    /** The transformed constructors call this. */
    public static void arose(Object constructed) {
        if (!(constructed instanceof Throwable failure) || !concernsUser(failure)) return;
        if (Faults.handler().hasReported(failure)) return;
        Faults.installHandler();
        Faults.handler().handle(FaultSchema.Kind.THROWN, Report.describe(failure) + " (--freeze-on)", failure, false);
    }

    /** Linking, class loading and the engine's own I/O throw and catch exceptions that no user ever sees. */
    private static boolean concernsUser(Throwable failure) {
        StackTraceElement[] stack = failure.getStackTrace();
        boolean unchecked = failure instanceof RuntimeException || failure instanceof Error;
        boolean underUser = false;
        for (StackTraceElement frame : stack) {
            String type = frame.getClassName();
            boolean internal = LINKERS.contains(type) || (StackFrames.isEngines(type) && !unchecked);
            if (StackFrames.isHandlers(frame) || (internal && !underUser)) return false;
            underUser |= StackFrames.isUsers(frame);
        }
        return underUser;
    }

    // This runs inside class loading, where the + of strings could need the very class that is being loaded.
    private boolean isChosen(String className) {
        String dotted = ".".concat(className.replace('/', '.').replace('$', '.'));
        boolean chosen = false;
        for (String name : names) {
            if (dotted.endsWith(".".concat(name))) {
                unseen.remove(name);
                chosen = true;
            }
        }
        return chosen;
    }

    private void warnOfUnseen() {
        for (String name : unseen) Log.warn("--freeze-on: no class named " + name + " was ever loaded");
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String className,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] bytes) {
        if (className == null || !isChosen(className)) return null;
        try {
            ClassHierarchyResolver classes = ClassHierarchyResolver.ofResourceParsing(
                    loader != null ? loader : ClassLoader.getSystemClassLoader());
            ClassFile files = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(classes));
            return files.transformClass(
                    files.parse(bytes),
                    ClassTransform.transformingMethodBodies(
                            method -> method.methodName().equalsString(ConstantDescs.INIT_NAME), (code, element) -> {
                                if (element instanceof ReturnInstruction) callArose(code);
                                code.with(element);
                            }));
        } catch (IllegalArgumentException e) {
            Log.warn("--freeze-on cannot watch " + className + ": " + e.getMessage());
            return null;
        }
    }

    // By reflection, because the JDK's own exception classes cannot see the class path.
    private static void callArose(CodeBuilder code) {
        ClassDesc object = ConstantDescs.CD_Object;
        ClassDesc type = ConstantDescs.CD_Class;
        code.invokestatic(LOADER, "getSystemClassLoader", MethodTypeDesc.of(LOADER))
                .ldc(FreezeOnAgent.class.getName())
                .invokevirtual(LOADER, "loadClass", MethodTypeDesc.of(type, ConstantDescs.CD_String))
                .ldc("arose");
        code.iconst_1().anewarray(type).dup().iconst_0().ldc(object).aastore();
        code.invokevirtual(type, "getMethod", MethodTypeDesc.of(METHOD, ConstantDescs.CD_String, type.arrayType()))
                .aconst_null();
        code.iconst_1().anewarray(object).dup().iconst_0().aload(0).aastore();
        code.invokevirtual(METHOD, "invoke", MethodTypeDesc.of(object, object, object.arrayType()))
                .pop();
    }
}
