package graal_py.streams;

import graal_py.bridge.Classes;
import graal_py.bridge.Launch;
import graal_py.bridge.Settings;
import graal_py.inplace.CardKernel;
import graal_py.streams.Hooks.Task;
import graal_py.streams.Stage.Kind;
import java.util.List;
import jdk.internal.vm.annotation.DontInline;

/**
 * A plan divides the work of a kind of job between a kernel and the JDK. The kernel runs the leading
 * stages and as much of the terminal operation as it can without changing the result.
 */
final class Plan {
    /** An ending says what a kernel does with the values that leave its stages. */
    enum Ending {
        FOR_EACH,
        SET_ALL,
        /** Each work-item reduces several items, and the JDK's sink combines the results. */
        FOLD,
        /** It marks the items that would end an anyMatch, allMatch or noneMatch. */
        MATCH,
        /** It stores what a collector's {@link KeyFunction}s make of each value. See {@link KnownKeys}. */
        KEYS,
        /** It stores each item's value for the rest of the JDK's sinks. */
        BUFFER,
        /** It stores an array of each item's values, of which there may be any number. */
        GATHER
    }

    /** A plan may have other forms besides its usual one. See {@link #onMirror} and {@link #inPlace}. */
    private enum Form { USUAL, GROUPED, PACKED, ALL_KEYS }

    /** The ways to fold, as {@code graalpy.streams.Reduction} numbers them. The last calls the program's operator. */
    static final int COUNT = 0, SUM = 1, MIN = 2, MAX = 3, OPERATOR = 4;
    private static final List<String> FOLDS = List.of("count", "sum", "min", "max");
    private static final int NO_FOLD = -1;

    /** The class of an array for the source's values. */
    final Class<?> sourceArray;
    /** The source as a kernel has it: int or long for a range, and otherwise {@code sourceArray}. */
    final Class<?> source;
    final Ending ending;
    final int way;
    /** Whether the JDK may stop before the last item, and takes the values one at a time. */
    final boolean isLazy;
    /** Whether the kernel tells which items have passed, and has values for them that are not the items. */
    final boolean hasStates;
    final boolean hasValues;
    /** The classes of arrays for the values that leave the kernel, and for each of a collector's keys that it makes. */
    final Class<?> valueArray;
    final Class<?>[] keyArrays;
    /** The places of the functions for those keys among all the job's key functions. */
    final int[] keyPlaces;
    /** The number of the JDK's sinks that the kernel stands for. */
    final int links;

    /** Whether a kernel would have nothing to do, and why. */
    final boolean isEmpty;
    final String whyEmpty;
    /** Whether a kernel would call any of the program's functions, and so could be faster than the JVM. */
    final boolean hasWork;
    /** Whether the terminal operation is one that must not stay on the JVM if offloading is required. */
    final boolean isRequired;

    /** Whether the work-items of each group on a GPU combine their folds, and whether those are exact sums of doubles. */
    final boolean isGrouped;
    final boolean isExactSum;
    /** Whether a GPU packs the values that pass the filters together, and leaves marks in place of states. */
    final boolean isPacked;
    /** Whether the kernel's values go straight to an exact sum. */
    final boolean feedsExactSum;
    /** The plan for a kernel on a mirror. It is this one, unless the job can be folded by groups or packed there. */
    final Plan onMirror;
    /** The plan that a kernel in place tries first. It is this one, unless a collector has work after its first key function. */
    final Plan inPlace;

    private final Class<?> range;
    private final String operation;
    /** The method of the kernel's runtime for each stage that it runs, or null; and the shape of its results. */
    private final String[] calls;
    private final int[] shapes;
    /** The number of stages that a plan for less of the work may have, or 0 if it would have no function. */
    private final int fewer;
    /** All the launches of a plan have one recipe, which this keeps once there has been one. */
    private volatile Launch model;

    /** {@code range} is the type of a source that is one, and {@code operation} the method that the program called. */
    Plan(Job job, Class<?> range, String operation) {
        this(job, range, operation, Integer.MAX_VALUE, Form.USUAL);
    }

    /** Covers no more than so many stages, of which the terminal operation counts as one. */
    private Plan(Job job, Class<?> range, String operation, int most, Form form) {
        isGrouped = form == Form.GROUPED;
        isPacked = form == Form.PACKED;
        this.range = range;
        this.operation = operation;
        Object[] stages = job.stages();
        int all = job.functions.length;
        sourceArray = Stage.arrayClassOf(stages[0]);
        source = range != null ? range : sourceArray;
        isLazy = job.task == Task.MATCH || job.task == Task.PULL;

        boolean sumsExactly = LargeSums.isExact(job.terminalFunction);
        Ending terminal = isGrouped ? Ending.FOLD : Stage.isLast(job.last) ? terminalEnding(job, operation) : null;
        boolean takesMany = !isLazy && (Settings.current().offloadsAlways() || terminal == Ending.FOR_EACH || terminal == Ending.FOLD);
        int known = 0;
        while (known < Math.min(all, most) && Stage.of(stages[known + 1]).kind.fits(takesMany)) {
            known++;
        }
        boolean expands = count(stages, known, Kind.FLAT_MAP) + count(stages, known, Kind.MAP_MULTI) > 0;
        boolean endsItself = terminal != null && known == all && most > all && !(expands && terminal == Ending.KEYS);
        ending = endsItself ? terminal : expands ? Ending.GATHER : Ending.BUFFER;
        way = ending != Ending.FOLD ? NO_FOLD : sumsExactly ? SUM : foldOf(job, operation);
        isExactSum = sumsExactly && way == SUM;
        int covered = endsItself ? all : withoutConversions(job, known);

        calls = new String[covered];
        shapes = new int[covered];
        for (int i = 0; i < covered; i++) {
            Class<?> result = Stage.arrayClassOf(stages[i + 1]);
            boolean boxes = isConversion(job, i) && result == Object[].class && Stage.arrayClassOf(stages[i]) != result;
            calls[i] = (boxes ? Kind.CONVERT : Stage.of(stages[i + 1]).kind).call;
            shapes[i] = Launch.Builder.shapeOf(result);
        }
        int working = withoutConversions(job, covered);
        feedsExactSum = sumsExactly && covered == all;
        links = covered - count(stages, covered, Kind.MARK);
        hasStates = !isExactSum && !isPacked && (isLazy || ending == Ending.FOLD || count(stages, covered, Kind.FILTER) > 0);
        hasValues = ending != Ending.MATCH && (ending != Ending.KEYS || working > 0);
        valueArray = way == COUNT || isExactSum ? long[].class : Stage.arrayClassOf(stages[covered]);
        int[] costly = KeyFunction.placesOfCostly(job.keyFunctions);
        keyPlaces = ending != Ending.KEYS ? new int[0] : form == Form.ALL_KEYS ? costly : new int[] {0};
        keyArrays = new Class<?>[keyPlaces.length];
        for (int i = 0; i < keyArrays.length; i++) {
            keyArrays[i] = job.keyFunctions.get(keyPlaces[i]).arrayClass();
        }

        boolean callsAction = endsItself && (ending != Ending.FOLD || way == OPERATOR);
        isEmpty = !endsItself && covered == 0;
        hasWork = callsAction || working > 0;
        fewer = callsAction ? working : withoutConversions(job, Math.max(working - 1, 0));
        whyEmpty = known == all ? "the stream has no function for a kernel to run"
                : "a " + Stage.of(stages[known + 1]).operation + " stage is not offloaded in a stream like this";
        isRequired = terminal == Ending.FOR_EACH && operation.equals("forEach") || terminal == Ending.SET_ALL
                || terminal == Ending.FOLD && foldOf(job, operation) <= MAX && Stage.arrayClassOf(job.last) != double[].class
                || operation.equals("sum") && Stage.isLast(job.last) && !isEmpty;
        boolean canGroup = sumsExactly ? most > all && count(stages, all, Kind.OTHER) == 0 : ending == Ending.FOLD && way != OPERATOR;
        boolean canPack = ending == Ending.BUFFER && hasStates && !isLazy && valueArray != Object[].class;
        onMirror = form == Form.USUAL && (canGroup || canPack) ? new Plan(job, range, operation, most, canGroup ? Form.GROUPED : Form.PACKED) : this;
        boolean hasLaterKeys = ending == Ending.KEYS && costly.length > 0 && costly[costly.length - 1] > 0;
        inPlace = hasLaterKeys && form == Form.USUAL ? new Plan(job, range, operation, most, Form.ALL_KEYS) : this;
    }

    /** Returns how a kernel could do the terminal operation's work, or null. */
    private static Ending terminalEnding(Job job, String operation) {
        return switch (job.task) {
            case FOR_EACH -> Terminal.arrayFilledBy(job.terminalFunction) != null ? Ending.SET_ALL
                    : operation.equals("forEach") || operation.equals("parallelPrefix") ? Ending.FOR_EACH : null;
            case REDUCE -> foldOf(job, operation) != NO_FOLD ? Ending.FOLD
                    : operation.equals("collect") && !job.keyFunctions.isEmpty() ? Ending.KEYS : null;
            case MATCH -> Ending.MATCH;
            default -> null;
        };
    }

    /**
     * Returns how a kernel may fold a job's values. A fold groups them otherwise than the JDK does,
     * which a rounded sum would notice, and so would an operator that is not truly
     * associative. So the program's operators are trusted only if a device is demanded.
     */
    private static int foldOf(Job job, String operation) {
        Class<?> values = Stage.arrayClassOf(job.last);
        int way = FOLDS.indexOf(operation);
        boolean isInteger = values == int[].class || values == long[].class;
        if (way == COUNT || (way == SUM ? isInteger : way > SUM && values != Object[].class)) {
            return way;
        }
        boolean hasOperator = way > SUM || isInteger && operation.equals("reduce");
        return hasOperator && Settings.current().offloadsAlways() ? OPERATOR : NO_FOLD;
    }

    /** Tells whether a stage has no function, or only the JDK's own for boxing or unboxing. */
    private static boolean isConversion(Job job, int index) {
        Object function = job.functions[index];
        return function == null || Classes.isOfJdk(function.getClass())
                && function.getClass().getNestHost().getName().endsWith("Pipeline");
    }

    /** Leaves the conversions at the end of some stages to the JDK, which is quicker at boxes that must last. */
    private static int withoutConversions(Job job, int end) {
        while (end > 0 && isConversion(job, end - 1)) {
            end--;
        }
        return end;
    }

    private static int count(Object[] stages, int end, Kind kind) {
        int count = 0;
        for (int i = 1; i <= end; i++) {
            count += Stage.of(stages[i]).kind == kind ? 1 : 0;
        }
        return count;
    }

    /** Tells whether the kernel leaves nothing for the JDK that depends on how the JDK splits the job. */
    boolean finishesJob() {
        return ending == Ending.FOR_EACH || ending == Ending.SET_ALL || ending == Ending.FOLD && way != OPERATOR;
    }

    boolean hasResults() {
        return ending != Ending.FOR_EACH && ending != Ending.SET_ALL;
    }

    boolean canBeShortened() {
        return fewer > 0;
    }

    /** Returns the plan that leaves the last of this one's functions to the JDK. */
    Plan shortened(Job job) {
        return new Plan(job, range, operation, fewer, Form.USUAL);
    }

    /** Adds to a launch the calls that take its indices to the items, and those through the stages. */
    private void through(Launch.Builder launch, Job job, Items items) {
        launch.source(items.type(), items.array(), items.first());
        for (int i = 0; i < calls.length; i++) {
            if (calls[i] != null) {
                Object function = calls[i].equals(Kind.CONVERT.call) ? null : job.functions[i];
                launch.call(calls[i]).function(function, true).constant(shapes[i]);
            }
        }
    }

    /** Returns the launch of some items, which leaves its results where they say. They are null if it has none. */
    @DontInline
    Launch launch(Job job, Items items, PieceResults results) {
        Launch launch = build(new Launch.Builder(model), job, items, results);
        if (model == null) {
            model = launch.withoutArguments();
        }
        return launch;
    }

    private Launch build(Launch.Builder launch, Job job, Items items, PieceResults results) {
        int size = (int) items.size();
        int workItems = results == null ? size : results.workItems * (isGrouped ? CardKernel.GROUP_SIZE : 1);
        if (isPacked) {
            through(launch.call("oneOf").argument(int.class, size).workItem(), job, items);
            return launch.call("compact").array(results.values).array(results.marks).workItem().build(results.marks.length * CardKernel.WARP_SIZE);
        }
        if (ending != Ending.FOLD) {
            launch.call("one").workItem();
        } else if (way == OPERATOR) {
            launch.call("chunk").argument(int.class, size).argument(int.class, results.chunk).workItem();
        } else if (isGrouped) {
            // With fewer groups, no work-item has a second item. A constant stride lets the loop's reads overlap.
            launch.call("strided").argument(int.class, size).constant(PieceResults.GROUPS * CardKernel.GROUP_SIZE).workItem();
        } else {
            launch.call("strided").argument(int.class, size).argument(int.class, workItems).workItem();
        }
        through(launch, job, items);
        switch (ending) {
            case FOR_EACH:
                return launch.call("forEach").function(job.action, true).build(workItems);
            case SET_ALL:
                Object array = Terminal.arrayFilledBy(job.terminalFunction);
                int shape = Launch.Builder.shapeOf(array.getClass());
                return launch.call("setAll").function(job.action, true).array(array).constant(shape).build(workItems);
            case GATHER:
                return launch.call("gather").array(results.values).workItem().build(workItems);
            case FOLD:
                if (isExactSum) {
                    return launch.call("sumByGroups").array(results.values).workItem().build(workItems);
                }
                if (isGrouped) {
                    return launch.call("foldByGroups").constant(way).array(results.values).array(results.states).workItem().build(workItems);
                }
                launch.call("fold").function(way == OPERATOR ? job.action : null, true).constant(way);
                break;
            case MATCH:
                if (Terminal.matchKindOf(job.terminalFunction).name().equals("ALL")) {
                    launch.call("reject").function(job.action, true);
                } else {
                    launch.call("filter").function(job.action, true).constant(Launch.Builder.shapeOf(valueArray));
                }
                break;
            case KEYS:
                addKeys(launch, job, results);
                break;
            default:
                break;
        }
        launch.call("store").array(results.values).array(results.states).constant(hasValues).constant(hasStates);
        return launch.workItem().build(workItems);
    }

    private void addKeys(Launch.Builder launch, Job job, PieceResults results) {
        for (int i = 0; i < keyArrays.length; i++) {
            KeyFunction function = job.keyFunctions.get(keyPlaces[i]);
            if (i < keyArrays.length - 1) {
                launch.call("earlierKey").constant(function.rejectsNull());
            } else {
                launch.call("key");
            }
            launch.function(function.get(), true).constant(function.isPredicate());
            launch.constant(Launch.Builder.shapeOf(keyArrays[i])).array(results.keys[i]).workItem();
        }
    }
}
