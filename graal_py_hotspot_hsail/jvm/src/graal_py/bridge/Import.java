package graal_py.bridge;

import static graal_py.bridge.Memory.UNSAFE;

import graal_py.bridge.Atlas.Root;
import graal_py.bridge.Shape.Slot;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The objects that a launch can reach, and their way into the kernel's heap.
 *
 * <p>The constructor walks from the arguments and the static fields, along the fields that the
 * kernel uses. It reads each reference once, so that the copy is a closed graph even if other
 * threads change the original.
 */
public final class Import {
    private static final int BLOCK = 64;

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

    public Import(Atlas atlas, Launch launch) {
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
                shapeOf(argument.getClass());
            }
        }
        atlas.population = objects.size();
    }

    /** Classes that the atlas lacks. If there are any, the walk has stopped short at them. */
    public Class<?>[] unknownClasses() {
        return unknown.toArray(new Class<?>[0]);
    }

    /** The indices of the primitive arrays among the arguments that an object refers to as well. */
    public int[] sharedArrays() {
        return IntStream.range(0, arguments.length)
                .filter(i -> isPrimitiveArray(launch.arguments[i]) && objects.numberOf(launch.arguments[i]) >= 0)
                .toArray();
    }

    /** Puts a primitive array argument, which the walk has left out, into the heap after all. */
    public void addArgument(int index) {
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
        for (Slot slot : shape.used) {
            if (slot.isReference()) {
                addEdge(visit(UNSAFE.getReference(base, slot.jvmOffset())));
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
        return objects.add(object) + 1;
    }

    private Shape shapeOf(Class<?> type) {
        Shape shape = atlas.shapeOf(type);
        if (shape == null) {
            unknown.add(type);
        }
        return shape;
    }

    /** Gives each object a place at or above {@code top}, and returns the heap's new top. */
    public long layOut(long top) {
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

    public long[] handles() {
        return handles;
    }

    /** For each argument, its bits or its handle. */
    public long[] argumentValues() {
        long[] values = new long[arguments.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = launch.isReference(i) ? handleOf(arguments[i]) : Memory.bitsOf(launch.arguments[i]);
        }
        return values;
    }

    private long handleOf(long target) {
        return target > 0 ? handles[(int) target - 1] : -target;
    }

    /** The heap lies at this address, and is zero where the objects go. */
    public void copyTo(long heap) {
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
        for (Slot slot : shape.used) {
            if (slot.isReference()) {
                copyEdge(address + slot.offset());
            } else {
                long bits = Memory.get(base, slot.jvmOffset(), slot.size());
                Memory.put(null, address + slot.offset(), slot.size(), bits);
            }
        }
    }

    private void copyEdge(long address) {
        atlas.format.writeReference(address, handleOf(edges[edgesCopied++]));
    }

    /** For each argument that is a primitive array, its length; otherwise -1. */
    public int[] arrayLengths() {
        return Arrays.stream(launch.arguments).mapToInt(a -> isPrimitiveArray(a) ? Array.getLength(a) : -1).toArray();
    }

    /** For each argument, the index of the first one that is the same object. */
    public int[] firstOccurrences() {
        int[] first = new int[arguments.length];
        for (int i = 0; i < first.length; i++) {
            while (launch.arguments[first[i]] != launch.arguments[i]) {
                first[i]++;
            }
        }
        return first;
    }

    /** Copies the elements of an argument that travels outside the heap. */
    public void copyElements(int index, long address) {
        Object array = launch.arguments[index];
        Shape shape = atlas.shapeOf(array.getClass());
        long size = (long) Array.getLength(array) * shape.elementSize;
        UNSAFE.copyMemory(array, shape.jvmElementsOffset, null, address, size);
    }

    Object argument(int index) {
        return launch.arguments[index];
    }
}
