package graal_py.copying;

import static graal_py.bridge.Memory.UNSAFE;

import graal_py.bridge.Launch;
import graal_py.bridge.Memory;
import graal_py.bridge.Refusal;
import graal_py.copying.Atlas.Root;
import graal_py.copying.Shape.Place;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the objects that a launch can reach, and copies them into the kernel's heap.
 *
 * <p>The constructor walks from the arguments and the static fields, along the fields that the
 * kernel uses. It reads each reference once, so that the copy is a closed graph even if other
 * threads change the original.
 */
final class Import {
    private static final int BLOCK = 64;
    /** These are less than any machine needs for a copy there and back, so they rule out only the hopeless. */
    private static final double SECONDS_PER_OBJECT = 50e-9;
    private static final double SECONDS_PER_BYTE = 0.1e-9;

    final Atlas atlas;
    final ObjectTable objects;
    /** Where each object lies, in rising order. */
    long[] handles;

    private final Launch launch;
    private final Set<Class<?>> unknown = new LinkedHashSet<>();

    /**
     * The targets of all references, in the order of the walk. A target is an object's number plus
     * 1, or else minus a handle that is fixed: null's, a twin's or a mirror's.
     */
    private long[] edges;
    private int edgeCount;
    private int edgesCopied;
    private final long[] arguments;
    private double secondsLeft;

    Import(Atlas atlas, Launch launch, double allowedSeconds) {
        secondsLeft = allowedSeconds;
        this.atlas = atlas;
        this.launch = launch;
        objects = new ObjectTable(atlas.population);
        edges = new long[atlas.population + BLOCK];
        arguments = new long[launch.arguments.length];
        for (int i = 0; i < arguments.length; i++) {
            if (launch.isReference(i) && !isPrimitiveArray(launch.arguments[i])) {
                arguments[i] = visit(launch.arguments[i]);
            }
        }
        for (Root root : atlas.roots.values()) {
            followFields(root.base(), root.shape());
        }
        for (int number = 0; number < objects.size(); number++) {
            follow(objects.get(number));
        }
        for (Object argument : launch.arguments) {
            if (isPrimitiveArray(argument)) {
                charge(argument, shapeOf(argument.getClass()));
            }
        }
        atlas.population = objects.size();
    }

    /** Returns the classes that the atlas lacks. If there are any, the walk has stopped short at them. */
    Set<Class<?>> unknownClasses() {
        return unknown;
    }

    /** Returns the indices of the primitive arrays among the arguments that an object refers to as well. */
    List<Integer> sharedArrays() {
        List<Integer> shared = new ArrayList<>();
        for (int i = 0; i < arguments.length; i++) {
            if (isPrimitiveArray(launch.arguments[i]) && objects.numberOf(launch.arguments[i]) >= 0) {
                shared.add(i);
            }
        }
        return shared;
    }

    /** Puts a primitive array argument, which the walk has left out, into the heap after all. */
    void addArgument(int index) {
        secondsLeft = Double.POSITIVE_INFINITY; // It has been charged for.
        arguments[index] = visit(launch.arguments[index]);
    }

    private static boolean isPrimitiveArray(Object object) {
        return object != null && object.getClass().isArray() && !(object instanceof Object[]);
    }

    private void follow(Object object) {
        if (!(object instanceof Object[] array)) {
            followFields(object, atlas.shapeOf(object.getClass()));
            return;
        }
        for (int start = 0, end; start < array.length; start = end) {
            end = start + Math.min(BLOCK, array.length - start);
            objects.prefetch(array, start, end);
            for (int i = start; i < end; i++) {
                addEdge(visit(array[i]));
            }
        }
    }

    private void followFields(Object base, Shape shape) {
        for (Place place : shape.used) {
            if (place.isReference()) {
                addEdge(visit(UNSAFE.getReference(base, place.jvmOffset())));
            }
        }
    }

    private void addEdge(long target) {
        if (edgeCount == edges.length) {
            edges = Arrays.copyOf(edges, 2 * edgeCount);
        }
        edges[edgeCount++] = target;
    }

    private long visit(Object object) {
        if (object == null) {
            return 0;
        }
        int number = objects.numberOf(object);
        if (number >= 0) {
            return number + 1;
        }
        Long twin = atlas.twinHandles.get(object);
        if (twin != null) {
            return -twin;
        }
        Shape shape = shapeOf(object instanceof Class<?> type ? type : object.getClass());
        if (shape == null) {
            return 0;
        }
        if (object instanceof Class) {
            return -shape.hub;
        }
        if (shape.isColorModel) {
            ColorModels.prepare(object);
        }
        charge(object, shape);
        return objects.add(object) + 1;
    }

    private void charge(Object object, Shape shape) {
        charge(shape != null && shape.isArray ? (long) Array.getLength(object) * shape.elementSize : 0);
    }

    /** Throws a Refusal if one more block of so many bytes makes the copies too slow. */
    void charge(long bytes) {
        secondsLeft -= SECONDS_PER_OBJECT + SECONDS_PER_BYTE * bytes;
        if (secondsLeft < 0) {
            throw new Refusal(Refusal.Scope.LAUNCH, "copying its data would take longer than the job");
        }
    }

    private Shape shapeOf(Class<?> type) {
        Shape shape = atlas.shapeOf(type);
        if (shape == null) {
            unknown.add(type);
        }
        return shape;
    }

    /** Gives each object a place at or above {@code top}, and returns the heap's new top. */
    long layOut(long top) {
        handles = new long[objects.size()];
        for (int number = 0; number < handles.length; number++) {
            Shape shape = atlas.shapeOf(objects.get(number).getClass());
            long size = shape.instanceSize;
            if (shape.isArray) {
                size = atlas.format.arraySize(Array.getLength(objects.get(number)), shape.elementSize);
                top = atlas.format.arrayStart(top, size);
            }
            handles[number] = top;
            top += size;
        }
        return top;
    }

    /** Returns the objects' handles, as longs in the machine's byte order. */
    byte[] handleBytes() {
        ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * handles.length).order(ByteOrder.nativeOrder());
        bytes.asLongBuffer().put(handles);
        return bytes.array();
    }

    /** Returns each argument's bits or handle. */
    List<Long> argumentValues() {
        List<Long> values = new ArrayList<>();
        for (int i = 0; i < arguments.length; i++) {
            values.add(launch.isReference(i) ? handleOf(arguments[i]) : Memory.bitsOf(launch.arguments[i]));
        }
        return values;
    }

    private long handleOf(long target) {
        return target > 0 ? handles[(int) target - 1] : -target;
    }

    /** Copies the objects to the heap at an address, which must be zero where they go. */
    void copyTo(long heap) {
        for (Root root : atlas.roots.values()) {
            copyFields(root.base(), root.shape(), heap + root.shape().hub);
        }
        for (int number = 0; number < handles.length; number++) {
            copy(number, heap + handles[number]);
        }
    }

    private void copy(int number, long address) {
        HeapFormat format = atlas.format;
        Object object = objects.get(number);
        Shape shape = atlas.shapeOf(object.getClass());
        format.writeHash(address, System.identityHashCode(object));
        UNSAFE.putInt(address + format.hubOffset(), shape.hub);
        if (!shape.isArray) {
            copyFields(object, shape, address);
            return;
        }
        int length = Array.getLength(object);
        long elements = address + format.elementsOffset();
        UNSAFE.putInt(address + format.lengthOffset(), length);
        if (shape.holdsReferences) {
            for (long i = 0; i < length; i++) {
                copyEdge(elements + i * shape.elementSize);
            }
        } else {
            UNSAFE.copyMemory(object, shape.jvmElementsOffset, null, elements, (long) length * shape.elementSize);
        }
    }

    private void copyFields(Object base, Shape shape, long address) {
        for (Place place : shape.used) {
            if (place.isReference()) {
                copyEdge(address + place.offset());
            } else {
                long bits = Memory.get(base, place.jvmOffset(), place.size());
                Memory.put(null, address + place.offset(), place.size(), bits);
            }
        }
    }

    private void copyEdge(long address) {
        atlas.format.writeReference(address, handleOf(edges[edgesCopied++]));
    }

    /** Returns the length of each argument that is a primitive array, and -1 for the others. */
    List<Integer> arrayLengths() {
        List<Integer> lengths = new ArrayList<>();
        for (Object argument : launch.arguments) {
            lengths.add(isPrimitiveArray(argument) ? Array.getLength(argument) : -1);
        }
        return lengths;
    }

    /** Returns for each argument the index of the first one that is the same object. */
    List<Integer> firstOccurrences() {
        List<Integer> firsts = new ArrayList<>();
        for (Object argument : launch.arguments) {
            int first = 0;
            while (launch.arguments[first] != argument) {
                first++;
            }
            firsts.add(first);
        }
        return firsts;
    }

    /** Copies the elements of an argument that travels outside the heap. */
    void copyElements(int index, long address) {
        Object array = launch.arguments[index];
        Shape shape = atlas.shapeOf(array.getClass());
        long size = (long) Array.getLength(array) * shape.elementSize;
        UNSAFE.copyMemory(array, shape.jvmElementsOffset, null, address, size);
    }

    Object argument(int index) {
        return launch.arguments[index];
    }
}
