package graal_py.copying;

import static graal_py.bridge.Memory.UNSAFE;

import graal_py.bridge.Memory;
import graal_py.copying.Shape.Place;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/** Finds the JVM's object for a handle, and makes it if it came from the device. */
final class Export {
    private final Import imported;
    private final Atlas atlas;
    private final HeapFormat format;
    private final long heap;

    private final Map<Long, Object> made = new HashMap<>();
    private final Queue<Long> unfilled = new ArrayDeque<>();
    private final List<Long> throwables = new ArrayList<>();
    private final Set<Integer> unknown = new LinkedHashSet<>();

    Export(Import imported, long heap) {
        this.imported = imported;
        this.heap = heap;
        atlas = imported.atlas;
        format = atlas.format;
    }

    /** Returns the hubs that the atlas lacks. If there are any, what has been made so far is incomplete. */
    List<Integer> unknownHubs() {
        return List.copyOf(unknown);
    }

    /** Returns the handles of the exceptions made, whose stack traces only the compiler can read. */
    List<Long> throwables() {
        return throwables;
    }

    /** Returns the object for a handle, with everything that it refers to. */
    Object objectAt(long handle) {
        Object object = find(handle);
        while (!unfilled.isEmpty()) {
            fill(unfilled.remove());
        }
        return object;
    }

    private Object find(long handle) {
        if (handle == 0) {
            return null;
        }
        int number = Arrays.binarySearch(imported.handles, handle);
        if (number >= 0) {
            return imported.objects.get(number);
        }
        Object known = atlas.twins.getOrDefault(handle, made.get(handle));
        return known != null ? known : make(handle);
    }

    private Object make(long handle) {
        Shape shape = shapeOf(format.readHub(heap + handle));
        if (shape != null && shape.type == Class.class) {
            Shape mirrored = shapeOf((int) handle);
            return mirrored == null ? null : mirrored.type;
        }
        if (shape == null) {
            return null;
        }
        Object object = shape.isArray
                ? Array.newInstance(shape.type.getComponentType(), format.readLength(heap + handle))
                : Memory.allocate(shape.type);
        int hash = format.readHash(heap + handle);
        if (hash != 0) {
            Memory.setIdentityHash(object, hash);
        }
        if (object instanceof Throwable) {
            throwables.add(handle);
        }
        made.put(handle, object);
        unfilled.add(handle);
        return object;
    }

    private Shape shapeOf(int hub) {
        Shape shape = atlas.shapesByHub.get(hub);
        if (shape == null) {
            unknown.add(hub);
        }
        return shape;
    }

    private void fill(long handle) {
        Object object = made.get(handle);
        Shape shape = atlas.shapeOf(object.getClass());
        long address = heap + handle;
        long elements = address + format.elementsOffset();
        if (object instanceof Object[] array) {
            for (int i = 0; i < array.length; i++) {
                array[i] = find(format.readReference(elements + (long) i * shape.elementSize));
            }
        } else if (shape.isArray) {
            long size = (long) Array.getLength(object) * shape.elementSize;
            UNSAFE.copyMemory(null, elements, object, shape.jvmElementsOffset, size);
        }
        for (Place place : shape.all) {
            long field = address + place.offset();
            if (place.isReference()) {
                UNSAFE.putReference(object, place.jvmOffset(), find(format.readReference(field)));
            } else {
                Memory.put(object, place.jvmOffset(), place.size(), Memory.get(null, field, place.size()));
            }
        }
    }
}
