package graal_py.copying;

import graal_py.bridge.Memory;
import graal_py.bridge.Refusal;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;

/** A shape says where the contents of a class's objects lie, both in the JVM and in a kernel's heap. */
final class Shape {
    /**
     * A place is a field. Its size is 0 if it holds a reference. If it holds atomics, it refers to an
     * array whose elements are atomic variables.
     */
    record Place(long jvmOffset, int offset, int size, boolean isVolatile, boolean holdsAtomics) {
        boolean isReference() {
            return size == 0;
        }
    }

    final Class<?> type;
    final int hub;
    final int instanceSize;

    final boolean isArray;
    final boolean holdsReferences;
    final boolean isColorModel;
    /** The size in the kernel's heap, which for primitives is as in the JVM. */
    final int elementSize;
    final long jvmElementsOffset;

    /** What an object made on the device brings to the JVM. */
    Place[] all = {};
    /** What an object of the JVM brings to the device. */
    Place[] used = {};

    Shape(Class<?> type, int hub, int instanceSize, int referenceSize) {
        this.type = type;
        this.hub = hub;
        this.instanceSize = instanceSize;
        isArray = type.isArray();
        isColorModel = ColorModels.isLazy(type);
        holdsReferences = isArray && !type.getComponentType().isPrimitive();
        elementSize = isArray && !holdsReferences ? Memory.sizeOf(type.getComponentType()) : referenceSize;
        jvmElementsOffset = isArray ? Memory.elementsOffset(type) : 0;
    }

    /** Adds a field. The JVM's own declaration is checked, since memory of the wrong type would crash it. */
    void addField(Class<?> holder, String name, String descriptor, int offset, boolean isUsed) {
        Field field = Memory.findField(holder, name);
        if (field == null && holder.getClassLoader() == null) {
            return; // One that the compiler has added to a class of the JDK.
        }
        if (field == null || !field.getType().descriptorString().equals(descriptor)) {
            throw new Refusal("the JVM hides the field " + holder.getName() + "." + name);
        }
        Class<?> kind = field.getType();
        boolean holdsAtomics = kind.isArray() && holder.getPackageName().startsWith("java.util.concurrent");
        int size = kind.isPrimitive() ? Memory.sizeOf(kind) : 0;
        boolean isVolatile = Modifier.isVolatile(field.getModifiers());
        add(new Place(Memory.offsetOf(field), offset, size, isVolatile, holdsAtomics), isUsed);
    }

    void add(Place place, boolean isUsed) {
        all = append(all, place);
        used = isUsed ? append(used, place) : used;
    }

    private static Place[] append(Place[] places, Place place) {
        Place[] longer = Arrays.copyOf(places, places.length + 1);
        longer[places.length] = place;
        return longer;
    }
}
