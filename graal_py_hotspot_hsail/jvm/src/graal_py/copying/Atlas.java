package graal_py.copying;

import static graal_py.bridge.Memory.UNSAFE;

import graal_py.bridge.Arguments;
import graal_py.bridge.Classes;
import graal_py.bridge.Memory;
import graal_py.bridge.Refusal;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** An atlas maps the JVM's classes and constants to a kernel's heap, from one launch to the next. */
final class Atlas {
    /** A root is a JVM object whose fields are copied to a fixed place in the heap: a class's static fields. */
    record Root(Object base, Shape shape) {}

    final Classes classes;
    HeapFormat format;
    private final Map<Class<?>, Shape> shapes = new IdentityHashMap<>();
    final Map<Integer, Shape> shapesByHub = new HashMap<>();
    final Map<Object, Root> roots = new LinkedHashMap<>();

    /**
     * Twins are objects that each side has made for itself and that must count as one: literals,
     * cached boxes, classes, the JDK's constants. They are never copied.
     */
    final Map<Object, Long> twinHandles = new IdentityHashMap<>();
    final Map<Long, Object> twins = new HashMap<>();

    /** The number of objects that the last launch brought. */
    int population;
    private Shape latest;

    Atlas(Class<?> home) {
        classes = new Classes(home);
    }

    /** Takes the format of the kernel's heap, and returns where an array's elements start in the JVM. */
    long adopt(HeapFormat heapFormat) {
        if (Classes.staticBits(String.class, "COMPACT_STRINGS") == 0) {
            throw new Refusal(Refusal.Scope.LAUNCH, "the JVM runs with -XX:-CompactStrings");
        }
        format = heapFormat;
        return Memory.elementsOffset(byte[].class);
    }

    /** Returns null if the class is not defined. Neighbours in a walk are mostly of one class. */
    Shape shapeOf(Class<?> type) {
        if (latest == null || latest.type != type) {
            latest = shapes.get(type);
        }
        return latest;
    }

    /** Sets the shape of a class's instances, or of its static fields, which HotSpot keeps in the Class object. */
    void define(Arguments in) {
        Class<?> type = classes.get(in.text());
        boolean isStatic = in.flag();
        Shape shape = new Shape(type, in.integer(), in.integer(), format.referenceSize());
        for (Arguments field : in.rows()) {
            shape.addField(classes.get(field.text()), field.text(), field.text(), field.integer(), field.flag());
        }
        if (isStatic) {
            roots.put(type, new Root(type, shape));
        } else {
            latest = shape;
            shapes.put(type, shape);
            shapesByHub.put(shape.hub, shape);
        }
    }

    /** Has an enum, which must be initialised, list its constants at an offset of its mirror. */
    void defineConstants(Class<?> type, int hub, int offset) {
        Object[] holder = {type.getEnumConstants()};
        Shape shape = new Shape(Object.class, hub, 0, format.referenceSize());
        shape.add(new Shape.Place(Memory.elementsOffset(Object[].class), offset, 0, false, false), true);
        roots.put(holder, new Root(holder, shape));
    }

    /** Pairs static final fields, then classes, and then string literals, each with a handle. */
    void pairAll(long heap, Arguments in) {
        for (Arguments constant : in.rows()) {
            pairConstant(classes.get(constant.text()), constant.text(), constant.text(), heap, constant.number());
        }
        for (Arguments mirror : in.rows()) {
            pair(classes.get(mirror.text()), heap, mirror.number());
        }
        for (Arguments literal : in.rows()) {
            pair(literal.text().intern(), heap, literal.number());
        }
    }

    /** Pairs the value of a static final field, and the elements if that is an array of objects. */
    private void pairConstant(Class<?> holder, String name, String className, long heap, long handle) {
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
            long place = heap + handle + format.elementsOffset();
            for (int i = 0; i < length; i++, place += format.referenceSize()) {
                pair(elements[i], heap, format.readReference(place));
            }
        }
        if (!value.getClass().isArray() || Array.getLength(value) == format.readLength(heap + handle)) {
            pair(value, heap, handle);
        }
    }

    /** Makes twins, and gives both the JVM's identity hash, so that a hash table finds them on either side. */
    private void pair(Object object, long heap, long handle) {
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
