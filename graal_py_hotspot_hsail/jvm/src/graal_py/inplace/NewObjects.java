package graal_py.inplace;

import static graal_py.bridge.Memory.UNSAFE;

import graal_py.bridge.Memory;
import java.lang.reflect.Array;
import java.util.Arrays;

/**
 * Makes real objects of the new ones in a kernel's scratch area, whose references have become handles.
 *
 * <p>The handle 0 is null. Any other even one is an offset in the area, and an odd one numbers one
 * of the JVM's own objects.
 */
abstract class NewObjects {
    private static final int MADE = 1;

    private final Hotspot hotspot;
    private final Blueprint[] blueprints;
    /** Where offsets count from, in an array or else in native memory. */
    private final Object area;
    private final long start;
    /** The objects that have been made. The mark word of each one's original is then its number, and the bit MADE. */
    private Object[] made = new Object[16];
    private int[] originals = new int[16];
    private Blueprint[] shapes = new Blueprint[16];
    private int madeCount;

    NewObjects(Hotspot hotspot, Slots slots, Object area, long start) {
        this.hotspot = hotspot;
        this.area = area;
        this.start = start;
        blueprints = slots.shapes;
    }

    abstract Object outside(int number);

    /** Returns the object for a handle. A new one is empty until {@link #fillAll}. */
    final Object objectOf(int handle) {
        if (handle == 0 || handle % 2 == 1) {
            return handle == 0 ? null : outside(handle / 2);
        }
        long original = start + handle;
        int mark = UNSAFE.getInt(area, original);
        if ((mark & MADE) != 0) {
            return made[mark >>> 1];
        }
        if (madeCount == made.length) {
            made = Arrays.copyOf(made, 2 * madeCount);
            originals = Arrays.copyOf(originals, 2 * madeCount);
            shapes = Arrays.copyOf(shapes, 2 * madeCount);
        }
        Blueprint shape = shapes[madeCount] = blueprints[(mark & (1 << WorkspaceLayout.LINK_SHIFT) - 1) >> WorkspaceLayout.SHAPE_SHIFT];
        originals[madeCount] = handle;
        UNSAFE.putInt(area, original, madeCount << 1 | MADE);
        Class<?> component = shape.type.getComponentType();
        int length = component == null ? 0 : UNSAFE.getInt(area, original + hotspot.arrayLengthOffset);
        return made[madeCount++] = component == null ? Memory.allocate(shape.type) : Array.newInstance(component, length);
    }

    /** Sets some elements of a new array to the objects for their handles, of which that of element 0 is at an offset. */
    final void fillElements(Object[] array, long offset, int from, int to) {
        for (int index = from; index < to; index++) {
            int handle = UNSAFE.getInt(area, start + offset + (long) index * hotspot.referenceSize);
            if (handle != 0) {
                array[index] = objectOf(handle);
            }
        }
    }

    /** Fills the objects that have been made, and all that they lead to. They may then be published. */
    final void fillAll() {
        for (int number = 0; number < madeCount; number++) {
            fill(made[number], originals[number], shapes[number]);
        }
        Arrays.fill(made, 0, madeCount, null);
        madeCount = 0;
        UNSAFE.storeFence(); // As at the end of a constructor.
    }

    private void fill(Object object, long handle, Blueprint shape) {
        long original = start + handle;
        if (object instanceof Object[] array) {
            fillElements(array, handle + shape.elementsOffset, 0, array.length);
        } else if (shape.type.isArray()) {
            long size = (long) Array.getLength(object) * shape.elementSize;
            UNSAFE.copyMemory(area, original + shape.elementsOffset, object, shape.elementsOffset, size);
        }
        for (int field = 0; field < shape.offsets.length; field++) {
            long offset = shape.offsets[field];
            int size = shape.sizes[field];
            if (size == 0) {
                UNSAFE.putReference(object, offset, objectOf(UNSAFE.getInt(area, original + offset)));
            } else {
                Memory.put(object, offset, size, Memory.get(area, original + offset, size));
            }
        }
    }
}
