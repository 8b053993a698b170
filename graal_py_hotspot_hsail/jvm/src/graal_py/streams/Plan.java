package graal_py.streams;

import graal_py.bridge.Recipe.Sink;
import graal_py.streams.Hooks.Task;
import graal_py.streams.Stage.Kind;
import java.util.Spliterator;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;

/**
 * A plan divides the work of a kind of job between a kernel and the JDK.
 *
 * <p>The kernel runs the leading map and filter stages. If only forEach follows, it runs that too.
 * Otherwise it leaves its values in a buffer for the rest of the JDK's sinks, or on a copy reduces them.
 */
final class Plan {
    /** The class of an array for the source's values. */
    final Class<?> sourceArray;
    /** The source as a recipe has it: int or long for a range, and otherwise {@code sourceArray}. */
    final Class<?> source;
    /** The number of leading stages that the kernel runs. */
    final int covered;
    /** The numbers of the JDK's sinks that the kernel stands for, and that come before the terminal one. */
    final int coveredLinks;
    final int allLinks;
    final boolean filters;

    /** What a kernel in place does with its values: NONE, STORE or BUFFER. */
    final Sink sink;
    final Class<?> actionInterface;
    /** The classes of arrays for the values that leave the kernel, and that reach the terminal operation. */
    final Class<?> bufferArray;
    final Class<?> resultArray;
    /** The terminal operation if it is one that a kernel on a copy can do, or else null. */
    final Sink reduction;

    /** Why no kernel can work in place, and why none can on a copy. Each is null if one can. */
    final String whyNotInPlace;
    final String whyNotCopied;
    /** Whether the terminal operation is one that must not stay on the JVM if offloading is required. */
    final boolean isRequired;

    /** {@code operation} is the name of the method that the program has called. */
    Plan(Job job, Spliterator<?> spliterator, String operation) {
        Object[] stages = job.stages;
        sourceArray = Stage.arrayClassOf(stages.length == 0 ? job.last : Stage.before(stages[0]));
        resultArray = Stage.arrayClassOf(job.last);
        Class<?> range = Items.rangeTypeOf(spliterator);
        source = range != null ? range : sourceArray;

        boolean isTerminal = Stage.isLast(job.last);
        boolean acts = isTerminal && job.task == Task.FOR_EACH && (job.target != null || operation.equals("forEach"));
        Sink reduces = isTerminal && job.task == Task.REDUCE ? reductionNamed(operation, resultArray) : null;
        int known = 0;
        while (known < stages.length && Stage.of(stages[known]).kind != Kind.OTHER) {
            known++;
        }
        boolean isWhole = known == stages.length;
        sink = !acts || !isWhole ? Sink.BUFFER : job.target == null ? Sink.NONE : Sink.STORE;
        reduction = isWhole ? reduces : null;
        covered = sink == Sink.BUFFER ? withoutConversions(job, known) : known;
        coveredLinks = covered - count(stages, covered, Kind.MARK);
        allLinks = stages.length - count(stages, stages.length, Kind.MARK);
        filters = count(stages, covered, Kind.FILTER) > 0;
        bufferArray = covered == 0 ? sourceArray : Stage.arrayClassOf(stages[covered - 1]);
        actionInterface = sink == Sink.STORE ? generatorFor(job.target) : consumerFor(resultArray);

        String stage = isWhole ? null
                : "the stream has a " + Stage.of(stages[known]).operation + " stage; only map and filter are offloaded";
        boolean isIdle = sink == Sink.BUFFER && covered == 0 && reduction == null;
        boolean sumsFloats = isTerminal && operation.equals("sum") && resultArray == double[].class;
        whyNotInPlace = job.task == Task.SEARCH ? "a stream that may stop early is not offloaded"
                : !isIdle ? null : stage != null ? stage : "the stream has no map or filter stage for a kernel to run";
        whyNotCopied = sink != Sink.BUFFER || reduction != null ? null
                : whyNotInPlace != null ? whyNotInPlace : stage != null ? stage
                : sumsFloats ? "a floating-point sum depends on the order of its terms"
                : isTerminal ? "this " + operation + " is offloaded only in place, on cpu"
                : "the stages before a stateful one are offloaded only in place, on cpu";
        isRequired = acts || reduces != null || sumsFloats && covered > 0;
    }

    /** Tells whether a kernel in place would run any function, and so could be faster than the JVM. */
    boolean hasWork() {
        return sink != Sink.BUFFER || covered > 0;
    }

    private static Sink reductionNamed(String operation, Class<?> values) {
        boolean isInteger = values == int[].class || values == long[].class;
        return switch (operation) {
            case "count" -> Sink.COUNT;
            case "sum" -> isInteger ? Sink.SUM : null;
            case "min" -> isInteger ? Sink.MIN : null;
            case "max" -> isInteger ? Sink.MAX : null;
            default -> null;
        };
    }

    /** Leaves the conversions at the end of some stages to the JDK, whose boxes must be its own. */
    private static int withoutConversions(Job job, int end) {
        while (end > 0 && (job.functions[end - 1] == null || job.isBoxing(end - 1))) {
            end--;
        }
        return end;
    }

    private static int count(Object[] stages, int end, Kind kind) {
        int count = 0;
        for (int i = 0; i < end; i++) {
            count += Stage.of(stages[i]).kind == kind ? 1 : 0;
        }
        return count;
    }

    private static Class<?> consumerFor(Class<?> array) {
        return array == int[].class ? IntConsumer.class
                : array == long[].class ? LongConsumer.class
                : array == double[].class ? DoubleConsumer.class : Consumer.class;
    }

    private static Class<?> generatorFor(Object array) {
        return array instanceof int[] ? IntUnaryOperator.class
                : array instanceof long[] ? IntToLongFunction.class
                : array instanceof double[] ? IntToDoubleFunction.class : IntFunction.class;
    }
}
