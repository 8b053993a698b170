package graal_py.bridge;

import graal_py.bridge.Recipe.Sink;
import graal_py.bridge.Recipe.Step;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** One run of a kernel: what the caller asks for, and what the host reports. */
public final class Launch {
    public final Recipe recipe;
    public final int count;
    final Object[] arguments;
    private final Class<?>[] types;

    public String device;
    public double compileSeconds;
    public double copySeconds;
    public double kernelSeconds;
    public long bytesCopied;

    /** What the lowest failing work-item threw, or null. */
    public Throwable thrown;
    public int workItem;

    /** Whether the launch has run. If not, and if it is not refused, classes must be initialised first. */
    boolean isDone;
    public String refusal;

    private final List<Throwable> madeOnDevice = new ArrayList<>();

    Launch(Recipe recipe, int count, List<Class<?>> types, List<Object> arguments) {
        this.recipe = recipe;
        this.count = count;
        this.types = types.toArray(new Class<?>[0]);
        this.arguments = arguments.toArray();
    }

    boolean isReference(int index) {
        return !types[index].isPrimitive();
    }

    /** The host's last word on each attempt. */
    public void report(boolean done, String deviceName, double compile, double copy, double kernel, long bytes) {
        isDone = done;
        device = deviceName;
        compileSeconds += compile;
        copySeconds += copy;
        kernelSeconds += kernel;
        bytesCopied += bytes;
    }

    /** Makes the exception of a failed check, for which the device has made no object. */
    public static Throwable newException(Class<?> type, String message) throws ReflectiveOperationException {
        return (Throwable) type.getConstructor(String.class).newInstance(message);
    }

    /** Gives an exception its frames on the device. The caller's are added later. */
    public void setStack(Throwable exception, StackTraceElement[] frames) {
        exception.setStackTrace(frames);
        madeOnDevice.add(exception);
    }

    /** On the launching thread. */
    void completeStacks() {
        for (Throwable exception : madeOnDevice) {
            Stream<StackTraceElement> callers = Arrays.stream(new Throwable().getStackTrace())
                    .dropWhile(frame -> frame.getClassName().startsWith(Launch.class.getPackageName()));
            exception.setStackTrace(
                    Stream.concat(Arrays.stream(exception.getStackTrace()), callers).toArray(StackTraceElement[]::new));
        }
    }

    /** Throws what the work-item did, if anything. */
    void rethrow() {
        if (thrown != null) {
            Memory.raise(thrown);
        }
    }

    /** Gathers a {@link Recipe.OfStream} and its arguments, in the order in which the values flow. */
    public static final class Builder {
        private static final ClassValue<Field[]> CAPTURES = new ClassValue<>() {
            @Override
            protected Field[] computeValue(Class<?> lambda) {
                return Classes.captures(lambda);
            }
        };

        private final List<Step> steps = new ArrayList<>();
        private final List<Class<?>> types = new ArrayList<>();
        private final List<Object> arguments = new ArrayList<>();
        private final int count;

        private Builder(Class<?> type, Object source, int count) {
            this.count = count;
            pass(type, source);
        }

        public static Builder ofRange(int start, int count) {
            return new Builder(int.class, start, count);
        }

        static Builder ofLongRange(long start, int count) {
            return new Builder(long.class, start, count);
        }

        public static Builder ofArray(Object array) {
            Class<?> type = array instanceof Object[] ? Object[].class : array.getClass();
            return new Builder(type, array, Array.getLength(array));
        }

        private void pass(Class<?> type, Object value) {
            types.add(type);
            arguments.add(value);
        }

        /** Unpacked, a lambda's captures are the kernel's own arguments, which makes better code. */
        public Builder call(Object function, Class<?> functionalInterface, boolean unpack, boolean isFilter) {
            boolean isUnpacked = unpack && Classes.isLambda(function.getClass());
            steps.add(new Step(function.getClass(), functionalInterface, isUnpacked, isFilter));
            if (isUnpacked) {
                for (Field capture : CAPTURES.get(function.getClass())) {
                    pass(capture.getType(), Memory.read(function, capture));
                }
            } else {
                pass(function.getClass(), function);
            }
            return this;
        }

        public Launch build() {
            return build(Sink.NONE, null, count);
        }

        Launch storeInto(Object array) {
            pass(array.getClass(), array);
            return build(Sink.STORE, array instanceof Object[] ? Object[].class : array.getClass(), count);
        }

        Launch reduceInto(Sink sink, long[] partials) {
            int workItems = partials.length / 2;
            pass(int.class, count);
            pass(int.class, workItems);
            pass(long[].class, partials);
            return build(sink, long[].class, workItems);
        }

        private Launch build(Sink sink, Class<?> sinkArray, int workItems) {
            return new Launch(new Recipe.OfStream(types.get(0), steps, sink, sinkArray), workItems, types, arguments);
        }
    }
}
