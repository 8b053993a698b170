package graal_py.copying;

import graal_py.bridge.Arguments;
import graal_py.bridge.Classes;
import graal_py.bridge.Launch;
import graal_py.bridge.Questions;
import graal_py.copying.Engine.Kernel;
import graal_py.copying.Engine.Purpose;
import graal_py.copying.WriteBack.Synchronization;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Answers the compiler's questions during one attempt at a launch. They are listed here in the
 * order in which {@code jvm/copying} asks them.
 */
final class Transfer implements Questions {
    boolean isCommitted;
    /** Whether the kernel is new to the compiler, which may itself have had to start. */
    boolean isFirst;
    final NativeMemory nativeMemory;

    private final Engine engine;
    private final Kernel kernel;
    private final Atlas atlas;
    private final Classes classes;
    private final Launch launch;
    private final Trip trip;
    private final List<Throwable> madeOnDevice = new ArrayList<>();

    /** When the compiler turned to this attempt, which may have waited for others, or null. */
    Long turnStart;

    private Long copyStart;
    private Import objects;
    private Export export;
    private WriteBack changes;

    Transfer(Engine engine, Kernel kernel, Launch launch, Trip trip) {
        this.engine = engine;
        this.kernel = kernel;
        this.launch = launch;
        this.trip = trip;
        atlas = kernel.atlas();
        classes = atlas.classes;
        nativeMemory = new NativeMemory(engine.purpose != Purpose.CHOSEN && launch.count > 1);
    }

    @Override
    public Object answer(String question, List<Object> arguments) {
        turnStart = turnStart == null ? System.nanoTime() : turnStart;
        Arguments in = new Arguments(arguments);
        switch (question) {
            case "recipe":
                isFirst = true;
                return launch.recipe.plain(classes);
            case "require":
                return kernel.initializers().require(classes.get(in.text()));
            case "hash":
                return hashOf(classes.get(in.text()), in.number());
            case "format":
                return atlas.adopt(HeapFormat.of(in));
            case "define":
                atlas.define(in);
                return null;
            case "defineConstants":
                atlas.defineConstants(classes.get(in.text()), in.integer(), in.integer());
                return null;
            case "pair":
                atlas.pairAll(kernel.heap().addressOf(in.next()), in);
                return null;
            case "walk":
                return walk();
            case "regions":
                return regions();
            case "layOut":
                return layOut(in.number(), in.items());
            case "copyIn":
                return copyIn(kernel.heap().addressOf(in.next()), engine.scratch.addressOf(in.next()), in);
            case "defaults":
                return JvmDefaults.flags();
            case "prepare":
                return prepare(kernel.heap().addressOf(in.next()), engine.scratch.addressOf(in.next()), in);
            case "commit":
                commit(in);
                return null;
            default:
                return classes.answer(question, arguments);
        }
    }

    /** Returns the time from a start until the copying began, or until now if it has not. */
    double secondsBeforeCopy(long start) {
        return 1e-9 * ((copyStart == null ? System.nanoTime() : copyStart) - start);
    }

    /** Returns the identity hash of an enum's constant, or of the class itself if the ordinal is negative. */
    private static int hashOf(Class<?> type, long ordinal) {
        return System.identityHashCode(ordinal < 0 ? type : type.getEnumConstants()[(int) ordinal]);
    }

    private List<Object> walk() {
        objects = new Import(atlas, launch, trip.allowedSeconds);
        List<String> unknown = new ArrayList<>();
        for (Class<?> type : objects.unknownClasses()) {
            unknown.add(classes.nameOf(type));
        }
        return List.of(unknown, objects.sharedArrays(), objects.arrayLengths(), objects.firstOccurrences(),
                kernel.initializers().areDue());
    }

    private List<List<Long>> regions() {
        List<List<Long>> regions = nativeMemory.find(objects.objects);
        for (List<Long> region : regions) {
            objects.charge(region.get(1));
        }
        return regions;
    }

    private long layOut(long top, List<Object> arraysInHeap) {
        copyStart = System.nanoTime();
        for (Object index : arraysInHeap) {
            objects.addArgument(((Long) index).intValue());
        }
        return objects.layOut(top);
    }

    private List<Object> copyIn(long heap, long scratch, Arguments in) {
        objects.copyTo(heap);
        for (Arguments array : in.rows()) {
            objects.copyElements(array.integer(), scratch + array.number());
        }
        for (Arguments region : in.rows()) {
            nativeMemory.regions.add(new NativeMemory.Region(region.number(), region.number(), region.number()));
        }
        nativeMemory.copyTo(heap);
        return Arrays.asList(objects.argumentValues(), in.flag() ? objects.handleBytes() : null);
    }

    /** Makes the new objects, and returns the hubs that the atlas lacks and the handles of new exceptions. */
    private List<Object> prepare(long heap, long scratch, Arguments in) {
        export = new Export(objects, heap);
        changes = new WriteBack(objects, nativeMemory, export, heap, scratch + in.number());
        for (Arguments array : in.rows()) {
            changes.addArray(array.integer(), scratch + array.number(), scratch + array.number());
        }
        changes.prepare(Synchronization.valueOf(in.text()), in.text(), engine.purpose == Purpose.SOLE);
        export.objectAt(in.number());
        return List.of(export.unknownHubs(), export.throwables());
    }

    /** Takes the stacks of the new exceptions and the lowest failure, if any, and changes the JVM's objects. */
    private void commit(Arguments in) {
        for (Arguments stack : in.rows()) {
            setStack((Throwable) export.objectAt(stack.number()), stack.rows());
        }
        Throwable thrown = null;
        int workItem = in.integer();
        if (workItem >= 0) {
            long handle = in.number();
            thrown = handle != 0 ? (Throwable) export.objectAt(handle) : failedCheck(in);
        }
        changes.commit();
        isCommitted = true;
        trip.thrown = thrown;
        trip.workItem = workItem;
    }

    /** Makes the exception of a failed check, for which the device has made no object. */
    private Throwable failedCheck(Arguments in) {
        try {
            Object exception = classes.get(in.text()).getConstructor(String.class).newInstance(in.text());
            setStack((Throwable) exception, in.rows());
            return (Throwable) exception;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private void setStack(Throwable exception, List<Arguments> frames) {
        List<StackTraceElement> stack = new ArrayList<>();
        for (Arguments frame : frames) {
            stack.add(new StackTraceElement(frame.text(), frame.text(), frame.text(), frame.integer()));
        }
        exception.setStackTrace(stack.toArray(new StackTraceElement[0]));
        madeOnDevice.add(exception);
    }

    /** Puts the frames of the launch's caller below the device's, in the exceptions that it made. */
    void completeStacks() {
        for (Throwable exception : madeOnDevice) {
            List<StackTraceElement> stack = new ArrayList<>(List.of(exception.getStackTrace()));
            boolean isPlumbing = true;
            for (StackTraceElement frame : new Throwable().getStackTrace()) {
                isPlumbing &= frame.getClassName().matches("(graal_py\\.(copying|streams)|java\\.util)\\..*");
                if (!isPlumbing) {
                    stack.add(frame);
                }
            }
            exception.setStackTrace(stack.toArray(new StackTraceElement[0]));
        }
    }
}
