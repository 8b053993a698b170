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
    /** This is the table of stages: how the JDK's methods for each start, and where the function is kept. */
    enum Kind {
        FLAT_MAP("flatMap", "val$mapper", "flatMap"),
        MAP_MULTI("mapMulti", "val$mapper", "mapMulti"),
        MAP("map", "val$mapper", "map"),
        FILTER("filter", "val$predicate", "filter"),
        PEEK("peek", "val$action", "peek"),
        CONVERT("as", null, "convert"),
        /** It only sets flags, and has no sink. */
        MARK("unordered", null, null),
        OTHER("", null, null);

        /** The method of {@code graalpy.streams.Kernels} that stands for it, or null. */
        final String call;
        private final String prefix;
        private final String field;

        Kind(String prefix, String field, String call) {
            this.prefix = prefix;
            this.field = field;
            this.call = call;
        }

        /** Tells whether a kernel can run the stage, given whether it can take many values for one item. */
        boolean fits(boolean takesMany) {
            return this != OTHER && (takesMany || this != FLAT_MAP && this != MAP_MULTI);
        }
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
            // In newer JDKs, the sink of a flatMap is a local class that captures the next one.
            return Slot.of(sink, Memory.findField(sink, "downstream") != null ? "downstream" : "val$sink");
        }
    };

    final String operation;
    final Kind kind;
    /** The field in which a stage keeps its function, or null. */
    final Slot function;

    private Stage(Class<?> type) {
        Method maker = type.getEnclosingMethod();
        operation = maker == null ? type.getSimpleName() : maker.getName();
        int index = 0;
        while (!operation.startsWith(Kind.values()[index].prefix)) {
            index++;
        }
        kind = Kind.values()[index];
        function = kind.field == null ? null : Slot.of(type, kind.field);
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
