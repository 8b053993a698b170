package graal_py.agent;

import graal_py.bridge.ClassFiles;
import graal_py.bridge.Internals;
import graal_py.rewriting.Prologue;
import graal_py.rewriting.Rewriter;
import graal_py.streams.Report;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;

/**
 * Makes the fork/join tasks of java.util.stream call {@link graal_py.streams.Hooks} as they load.
 * Only a parallel stream loads them, so other programs pay nothing. No other class is changed.
 */
final class TaskTransformer implements ClassFileTransformer {
    private static final String PACKAGE = "java/util/stream/";
    private static final String HOOKS = "graal_py/streams/Hooks";
    private static final String STAGE = "Ljava/util/stream/PipelineHelper;";
    private static final String SOURCE = "Ljava/util/Spliterator;";
    private static final String SINK = "Ljava/util/stream/Sink;";

    /** Returns the change to the constructor of a job's first task, or null if the class is no such task. */
    private static Prologue prologueFor(String name) {
        return switch (name.startsWith(PACKAGE) ? name.substring(PACKAGE.length()) : "") {
            case "ForEachOps$ForEachTask" -> new Prologue(STAGE + SOURCE + SINK, HOOKS, "forEach", 1, 2, 3);
            case "ForEachOps$ForEachOrderedTask" -> new Prologue(STAGE + SOURCE + SINK, HOOKS, "collect", 1, 2, 3);
            case "ReduceOps$ReduceTask" -> new Prologue(
                    "Ljava/util/stream/ReduceOps$ReduceOp;" + STAGE + SOURCE, HOOKS, "reduce", 2, 3, 1);
            case "Nodes$SizedCollectorTask" -> new Prologue(SOURCE + STAGE + "I", HOOKS, "collect", 2, 1, 2);
            case "Nodes$CollectorTask" -> new Prologue(
                    STAGE + SOURCE + "Ljava/util/function/LongFunction;Ljava/util/function/BinaryOperator;",
                    HOOKS, "collect", 1, 2, 1);
            case "AbstractShortCircuitTask" -> new Prologue(STAGE + SOURCE, HOOKS, "search", 1, 2, 1);
            default -> null;
        };
    }

    void install(Instrumentation instrumentation) throws UnmodifiableClassException {
        instrumentation.addTransformer(this, true);
        for (Class<?> type : instrumentation.getInitiatedClasses(null)) { // An earlier agent may have used them.
            if (type.getName().endsWith("Task") && prologueFor(type.getName().replace('.', '/')) != null) {
                instrumentation.retransformClasses(type);
            }
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] file) {
        if (redefined != null) {
            ClassFiles.noteRedefinition(redefined);
        }
        Prologue prologue = loader == null && name != null ? prologueFor(name) : null;
        if (prologue == null) {
            return null;
        }
        try {
            if (Rewriter.usesAsm()) {
                Internals.open(Object.class.getModule(), Rewriter.ASM_PACKAGE);
            }
            return Rewriter.insert(prologue, file);
        } catch (RuntimeException | LinkageError e) {
            Report.giveUp("cannot hook this JDK's " + name.replace('/', '.') + ": " + e);
            return null;
        }
    }
}
