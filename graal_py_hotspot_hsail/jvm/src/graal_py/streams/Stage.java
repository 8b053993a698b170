package graal_py.streams;

import graal_py.bridge.Memory;
import graal_py.bridge.Slot;
import java.lang.reflect.Method;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Tells what the stages of one class of java.util.stream do, and follows their private links. */
final class Stage {
    enum Kind {
        MAP,
        FILTER,
        /** It converts each value to a wider primitive type. */
        WIDEN,
        /** It only sets flags, and has no sink. */
        MARK,
        OTHER
    }

    private static final Class<?> PIPELINE = Stream.empty().getClass().getSuperclass().getSuperclass();
    private static final Slot PREVIOUS = Slot.of(PIPELINE, "previousStage");
    private static final Slot NEXT = Slot.of(PIPELINE, "nextStage");
    private static final Slot DEPTH = Slot.of(PIPELINE, "depth");

    private static final ClassValue<Stage> STAGES = new ClassValue<>() {
        @Override
        protected Stage computeValue(Class<?> type) {
            return new Stage(type);
        }
    };
    private static final ClassValue<Slot> DOWNSTREAMS = new ClassValue<>() {
        @Override
        protected Slot computeValue(Class<?> sink) {
            return Slot.of(sink, "downstream");
        }
    };

    final String operation;
    final Kind kind;
    /** The field in which a stage keeps its function, or null. */
    final Slot function;

    private Stage(Class<?> type) {
        Method maker = type.getEnclosingMethod();
        operation = maker == null ? type.getSimpleName() : maker.getName();
        kind = operation.equals("map") || operation.startsWith("mapTo") ? Kind.MAP
                : operation.equals("filter") ? Kind.FILTER
                : operation.equals("asLongStream") || operation.equals("asDoubleStream") ? Kind.WIDEN
                : operation.equals("unordered") ? Kind.MARK : Kind.OTHER;
        String field = kind == Kind.FILTER ? "val$predicate" : operation.equals("peek") ? "val$action" : "val$mapper";
        boolean hasFunction = kind == Kind.MAP || kind == Kind.FILTER || Memory.findField(type, field) != null;
        function = hasFunction ? Slot.of(type, field) : null;
    }

    static Stage of(Object stage) {
        return STAGES.get(stage.getClass());
    }

    /** Returns how many stages a value passes, up to and with this one, since the job's source. */
    static int depthOf(Object stage) {
        return DEPTH.getInt(stage);
    }

    static Object before(Object stage) {
        return PREVIOUS.get(stage);
    }

    static boolean isLast(Object stage) {
        return NEXT.get(stage) == null;
    }

    /** Returns the class of an array for the values that leave a stage. */
    static Class<?> arrayClassOf(Object stage) {
        return stage instanceof IntStream ? int[].class
                : stage instanceof LongStream ? long[].class
                : stage instanceof DoubleStream ? double[].class : Object[].class;
    }

    /** Returns the sink that lies so many links down a chain. */
    static Object downstream(Object sink, int links) {
        for (; links > 0; links--) {
            sink = DOWNSTREAMS.get(sink.getClass()).get(sink);
        }
        return sink;
    }
}
