package graal_py.bridge;

import static graal_py.bridge.Memory.UNSAFE;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** What lasts from launch to launch of the correspondence between the JVM and a kernel's heap. */
public final class Atlas {
    /** A JVM object whose slots are copied to a fixed place in the heap: a class's static fields. */
    record Root(Object base, Shape shape) {}

    final HeapFormat format;
    private final Map<Class<?>, Shape> shapes = new IdentityHashMap<>();
    final Map<Integer, Shape> shapesByHub = new HashMap<>();
    final Map<Object, Root> roots = new LinkedHashMap<>();

    /**
     * Twins are objects that each side has made for itself and that must count as one: literals,
     * cached boxes, classes, the JDK's constants. They are never copied.
     */
    final Map<Object, Long> twinHandles = new IdentityHashMap<>();
    final Map<Long, Object> twins = new HashMap<>();

    /** How many objects the last launch brought. */
    int population;
    private Shape latest;

    public Atlas(HeapFormat format) {
        this.format = format;
        if (Classes.staticBits(String.class, "COMPACT_STRINGS") == 0) {
            throw new Refusal("the JVM runs with -XX:-CompactStrings");
        }
    }

    /** Null if it is not defined. Neighbours in a walk are mostly of one class. */
    Shape shapeOf(Class<?> type) {
        if (latest == null || latest.type != type) {
            latest = shapes.get(type);
        }
        return latest;
    }

    /** Replaces any earlier shape of the class. The caller adds the fields. */
    public Shape define(Class<?> type, int hub, int instanceSize) {
        Shape shape = new Shape(type, hub, instanceSize, format.referenceSize());
        latest = shape;
        shapes.put(type, shape);
        shapesByHub.put(hub, shape);
        return shape;
    }

    /** As {@link #define}, for the static fields. HotSpot too keeps them in the Class object. */
    public Shape defineStatics(Class<?> type, int hub) {
        Shape shape = new Shape(type, hub, 0, format.referenceSize());
        roots.put(type, new Root(type, shape));
        return shape;
    }

    /** The enum, which must be initialised, lists its constants at this offset of its mirror. */
    public void defineConstants(Class<?> type, int hub, int offset) {
        Object[] holder = {type.getEnumConstants()};
        Shape shape = new Shape(Object.class, hub, 0, format.referenceSize());
        shape.add(new Shape.Slot(Memory.elementsOffset(Object[].class), offset, 0, false), true);
        roots.put(holder, new Root(holder, shape));
    }

    public void pairLiteral(char[] text, long heap, long handle) {
        pair(new String(text).intern(), heap, handle);
    }

    /** Pairs the value of a static final field, and the elements if that is an array of objects. */
    public void pairConstant(Class<?> holder, String name, String className, long heap, long handle) {
        Field field = Memory.findField(holder, name);
        if (field == null || field.getType().isPrimitive()) {
            return;
        }
        UNSAFE.ensureClassInitialized(holder);
        Object value = Memory.read(null, field);
        if (value == null || !value.getClass().getName().equals(className)) {
            return;
        }
        if (value instanceof Object[] elements) {
            int length = Math.min(elements.length, format.readLength(heap + handle));
            long slot = heap + handle + format.elementsOffset();
            for (int i = 0; i < length; i++, slot += format.referenceSize()) {
                pair(elements[i], heap, format.readReference(slot));
            }
        }
        if (!value.getClass().isArray() || Array.getLength(value) == format.readLength(heap + handle)) {
            pair(value, heap, handle);
        }
    }

    /** A hash table must find a twin on either side, so both have the JVM's identity hash. */
    public void pair(Object object, long heap, long handle) {
        if (object != null && handle != 0 && twins.putIfAbsent(handle, object) == null) {
            twinHandles.putIfAbsent(object, handle);
            int hash = System.identityHashCode(object);
            int assigned = format.readHash(heap + handle);
            if (assigned != 0 && assigned != hash) {
                throw new Refusal("an initialiser has hashed a constant " + object.getClass().getName());
            }
            format.writeHash(heap + handle, hash);
        }
    }
}
