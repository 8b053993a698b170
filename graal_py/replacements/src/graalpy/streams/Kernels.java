package graalpy.streams;

import static graalpy.streams.Shapes.INT;
import static graalpy.streams.Shapes.LONG;

import java.util.Objects;

/**
 * These are the parts of the kernels of a live JVM's parallel streams. A kernel is a chain of calls
 * of these methods, each on the flow that the last one returned, as graal_py.bridge.Recipe lists them.
 * Every stage takes a function and the shape of its results, whether it needs them or not.
 */
public final class Kernels {
    /** A work-item's state is 0 until it has finished, and then one of these. */
    private static final byte KEPT = 1, DROPPED = 2;

    private Kernels() {}

    // A kernel starts from the indices of the items that its work-item has.

    public static Flow one(int workItem) {
        return new Flow(INT) {
            @Override
            boolean each(Sink sink) {
                return sink.accept(Value.of(workItem));
            }
        };
    }

    /** Gives a work-item the one item of its number, or none if the launch has more work-items than items. */
    public static Flow oneOf(int items, int workItem) {
        return new Flow(INT) {
            @Override
            boolean each(Sink sink) {
                return workItem >= items || sink.accept(Value.of(workItem));
            }
        };
    }

    /** Gives neighbouring work-items neighbouring items, which is the fastest way but changes their order. */
    public static Flow strided(int items, int workItems, int workItem) {
        return new Indices(workItem, items, workItems);
    }

    public static Flow chunk(int items, int length, int workItem) {
        return new Indices(workItem * length, Math.min(workItem * length + length, items), 1);
    }

    // One of these turns the indices into the items.

    public static Flow ints(Flow indices, int start) {
        return new Step(indices, null, INT) {
            @Override
            boolean accept(Value index, Sink next) {
                return next.accept(Value.of(start + index.asInt()));
            }
        };
    }

    public static Flow longs(Flow indices, long start) {
        return new Step(indices, null, LONG) {
            @Override
            boolean accept(Value index, Sink next) {
                return next.accept(Value.of(start + index.asInt()));
            }
        };
    }

    public static Flow elements(Flow indices, Object array, int first, int shape) {
        return new Step(indices, null, shape) {
            @Override
            boolean accept(Value index, Sink next) {
                return next.accept(Value.at(array, first + index.asInt(), shape));
            }
        };
    }

    // The stages.

    public static Flow map(Flow flow, Object function, int shape) {
        return new Mapping(flow, function, shape);
    }

    public static Flow filter(Flow flow, Object function, int shape) {
        return new Filter(flow, function);
    }

    public static Flow peek(Flow flow, Object function, int shape) {
        return new Peek(flow, function);
    }

    public static Flow flatMap(Flow flow, Object function, int shape) {
        return new FlatMapping(flow, function, shape);
    }

    public static Flow mapMulti(Flow flow, Object function, int shape) {
        return new MultiMapping(flow, function, shape);
    }

    public static Flow convert(Flow flow, Object function, int shape) {
        return new Conversion(flow, shape);
    }

    // These stand for some of the terminal operation's work.

    /** Passes on the values that fail a predicate, as are sought by allMatch. */
    public static Flow reject(Flow flow, Object predicate) {
        return new Step(flow, predicate, flow.shape) {
            @Override
            boolean accept(Value value, Sink next) {
                return value.satisfies(function) || next.accept(value);
            }
        };
    }

    /** Stores what a collector's function makes of each value, and passes the value on. A predicate's is 0 or 1. */
    public static Flow key(Flow flow, Object function, boolean isPredicate, int keyShape, Object keys, int workItem) {
        return new Step(flow, function, flow.shape) {
            @Override
            boolean accept(Value value, Sink next) {
                keyOf(value, function, isPredicate, keyShape).storeInto(keys, workItem);
                return next.accept(value);
            }
        };
    }

    /** Does the same before another function. It stores last, so that the item can still be handed back while that runs. */
    public static Flow earlierKey(Flow flow, boolean rejectsNull, Object function, boolean isPredicate, int keyShape, Object keys, int workItem) {
        return new Step(flow, function, flow.shape) {
            @Override
            boolean accept(Value value, Sink next) {
                Value key = keyOf(value, function, isPredicate, keyShape);
                if (rejectsNull) {
                    Objects.requireNonNull(key.asObject());
                }
                boolean goesOn = next.accept(value);
                key.storeInto(keys, workItem);
                return goesOn;
            }
        };
    }

    private static Value keyOf(Value value, Object function, boolean isPredicate, int keyShape) {
        return isPredicate ? Value.of(value.satisfies(function) ? 1 : 0) : value.map(function, keyShape);
    }

    /** Passes on the result of a {@link Reduction} of all the values, if there are any. */
    public static Flow fold(Flow flow, Object function, int way) {
        return new Flow(way == Reduction.COUNT ? LONG : flow.shape) {
            @Override
            boolean each(Sink sink) {
                Reduction reduction = new Reduction(flow.shape, way, function).of(flow);
                return reduction.count == 0 || sink.accept(reduction.result());
            }
        };
    }

    // A kernel ends with one of these.

    public static void forEach(Flow flow, Object action) {
        flow.each(new Sink() {
            @Override
            boolean accept(Value value) {
                value.giveTo(action);
                return true;
            }
        });
    }

    public static void setAll(Flow indices, Object generator, Object array, int shape) {
        indices.each(new Sink() {
            @Override
            boolean accept(Value index) {
                index.map(generator, shape).storeInto(array, index.asInt());
                return true;
            }
        });
    }

    /** Stores the work-item's one value, if it has one, and its state, or whichever of the two is wanted. */
    public static void store(Flow flow, Object values, byte[] states, boolean hasValues, boolean hasStates, int workItem) {
        boolean isDropped = flow.each(new Sink() {
            @Override
            boolean accept(Value value) {
                if (hasStates) { // In place, a reference is cheapest to store last.
                    states[workItem] = KEPT;
                }
                if (hasValues) {
                    value.storeInto(values, workItem);
                }
                return false;
            }
        });
        if (hasStates && isDropped) {
            states[workItem] = DROPPED;
        }
    }

    /** Stores the work-item's one primitive, if it has one, as a {@link Compaction} does. */
    public static void compact(Flow flow, Object values, long[] marks, int workItem) {
        Compaction compaction = new Compaction(flow.shape);
        flow.each(compaction);
        compaction.store(values, marks, workItem);
    }

    /** Stores a {@link Reduction} of all the primitives of a work-group, and whether there were any. */
    public static void foldByGroups(Flow flow, int way, Object values, byte[] states, int workItem) {
        Reduction reduction = new Reduction(flow.shape, way, null).of(flow);
        if (reduction.combineGroup(workItem)) {
            states[workItem / Partial.GROUP_SIZE] = reduction.count == 0 ? DROPPED : KEPT;
            reduction.result().storeInto(values, workItem / Partial.GROUP_SIZE);
        }
    }

    /** Adds all the doubles of a work-group to the cells of an exact sum. */
    public static void sumByGroups(Flow flow, long[] cells, int workItem) {
        ExactPartial sum = new ExactPartial(cells);
        flow.each(sum);
        if (sum.combineGroup(workItem)) {
            sum.finish();
        }
    }

    /** Stores an array of all the work-item's values. */
    public static void gather(Flow flow, Object[] arrays, int workItem) {
        arrays[workItem] = new Gathering(flow).of(flow).toArray();
    }
}
