package graal_py.agent;

import graal_py.bridge.ClassFiles;
import graal_py.bridge.Internals;
import graal_py.bridge.Settings;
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
    private static final String STREAMS = "java/util/stream/";
    private static final String PREFIXES = "java/util/ArrayPrefixHelpers$";
    private static final String HOOKS = "graal_py/streams/Hooks";
    private static final String OBJECT = "Ljava/lang/Object;";
    private static final String SOURCE = "Ljava/util/Spliterator;";
    private static final String STAGE = "L" + STREAMS + "PipelineHelper;";
    private static final String SINK = "L" + STREAMS + "Sink;";
    private static final String FUNCTION = "Ljava/util/function/";
    private static final String STATEFUL = "L" + STREAMS + "AbstractPipeline;" + STAGE + SOURCE + FUNCTION + "IntFunction;";

    /** Returns the change to the constructor of a job's first task, or null if the class is no such task. */
    private static Prologue prologueFor(String name) {
        return switch (name) {
            case STREAMS + "ForEachOps$ForEachTask" -> job("forEach", STAGE + SOURCE + SINK, 1, 2, 3);
            case STREAMS + "ForEachOps$ForEachOrderedTask" -> job("collect", STAGE + SOURCE + SINK, 1, 2, 3);
            case STREAMS + "ReduceOps$ReduceTask" -> job("reduce", "L" + STREAMS + "ReduceOps$ReduceOp;" + STAGE + SOURCE, 2, 3, 1);
            case STREAMS + "Nodes$SizedCollectorTask" -> job("collect", SOURCE + STAGE + "I", 2, 1, 2);
            case STREAMS + "Nodes$CollectorTask" ->
                    job("collect", STAGE + SOURCE + FUNCTION + "LongFunction;" + FUNCTION + "BinaryOperator;", 1, 2, 1);
            case STREAMS + "MatchOps$MatchTask" -> job("match", "L" + STREAMS + "MatchOps$MatchOp;" + STAGE + SOURCE, 2, 3, 1);
            case STREAMS + "FindOps$FindTask" -> job("pull", "L" + STREAMS + "FindOps$FindOp;Z" + STAGE + SOURCE, 3, 4, 1);
            case STREAMS + "SliceOps$SliceTask" -> job("pull", STATEFUL + "JJ", 2, 3, 1);
            case STREAMS + "WhileOps$TakeWhileTask" -> job("pull", STATEFUL, 2, 3, 1);
            case STREAMS + "WhileOps$DropWhileTask" -> job("collect", STATEFUL, 2, 3, 1);
            case PREFIXES + "IntCumulateTask" -> prefix("L" + PREFIXES + "IntCumulateTask;" + FUNCTION + "IntBinaryOperator;[III");
            case PREFIXES + "LongCumulateTask" -> prefix("L" + PREFIXES + "LongCumulateTask;" + FUNCTION + "LongBinaryOperator;[JII");
            default -> null;
        };
    }

    /** Returns the prologue that replaces a job's source, given where the last stage, the source and the operation are. */
    private static Prologue job(String hook, String parameters, int last, int source, int operation) {
        String descriptor = "(" + OBJECT + SOURCE + OBJECT + ")" + SOURCE;
        return new Prologue(parameters, HOOKS, hook, descriptor, new int[] {last, source, operation}, new int[0], source);
    }

    /** Returns the prologue that replaces the end of a prefix's range. Its two passes never repay a device unasked. */
    private static Prologue prefix(String parameters) {
        return !Settings.current().offloadsAlways() ? null
                : new Prologue(parameters, HOOKS, "prefix", "(" + OBJECT + OBJECT + "II)I", new int[] {2, 3}, new int[] {4, 5}, 5);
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
        Prologue prologue = loader == null && name != null && name.endsWith("Task") ? prologueFor(name) : null;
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
