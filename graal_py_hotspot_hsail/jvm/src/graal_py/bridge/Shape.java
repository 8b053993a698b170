package graal_py.bridge;

import java.lang.reflect.Field;
import java.util.Arrays;

/** Where the contents of a class's objects lie, both in the JVM and in a kernel's heap. */
public final class Shape {
    /**
     * A field. {@code size} is 0 for a reference. Other threads may add to a counter at any time,
     * so it is written back as a difference.
     */
    record Slot(long jvmOffset, int offset, int size, boolean isCounter) {
        boolean isReference() {
            return size == 0;
        }
    }

    final Class<?> type;
    final int hub;
    final int instanceSize;

    final boolean isArray;
    final boolean holdsReferences;
    /** In the kernel's heap, which for primitives is as in the JVM. */
    final int elementSize;
    final long jvmElementsOffset;

    /** What an object made on the device brings to the JVM. */
    Slot[] all = {};
    /** What an object of the JVM brings to the device. */
    Slot[] used = {};

    Shape(Class<?> type, int hub, int instanceSize, int referenceSize) {
        this.type = type;
        this.hub = hub;
        this.instanceSize = instanceSize;
        isArray = type.isArray();
        holdsReferences = isArray && !type.getComponentType().isPrimitive();
        elementSize = isArray && !holdsReferences ? Memory.sizeOf(type.getComponentType()) : referenceSize;
        jvmElementsOffset = isArray ? Memory.elementsOffset(type) : 0;
    }

    /** The JVM's own declaration is checked, since memory of the wrong type would crash it. */
    public void addField(Class<?> holder, String name, String descriptor, int offset, boolean isUsed) {
        Field field = Memory.findField(holder, name);
        if (field == null && holder.getClassLoader() == null) {
            return; // One that the compiler has added to a class of the JDK.
        }
        if (field == null || !field.getType().descriptorString().equals(descriptor)) {
            throw new Refusal("the class file of " + holder.getName() + " has changed since it was loaded");
        }
        Class<?> kind = field.getType();
        boolean isCounter = holder.getPackageName().equals("java.util.concurrent.atomic")
                && (kind == int.class || kind == long.class);
        int size = kind.isPrimitive() ? Memory.sizeOf(kind) : 0;
        add(new Slot(Memory.offsetOf(field), offset, size, isCounter), isUsed);
    }

    void add(Slot slot, boolean isUsed) {
        all = append(all, slot);
        used = isUsed ? append(used, slot) : used;
    }

    private static Slot[] append(Slot[] slots, Slot slot) {
        Slot[] longer = Arrays.copyOf(slots, slots.length + 1);
        longer[slots.length] = slot;
        return longer;
    }
}
