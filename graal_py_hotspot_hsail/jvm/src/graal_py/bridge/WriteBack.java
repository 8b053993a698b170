package graal_py.bridge;

import static graal_py.bridge.Memory.UNSAFE;

import graal_py.bridge.Atlas.Root;
import graal_py.bridge.Shape.Slot;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;

/**
 * Brings a launch's changes to the JVM: those fields and elements, and only those, that differ from
 * a snapshot taken before it. What other threads have written elsewhere therefore stays.
 *
 * <p>{@link #prepare} does all that can fail and has no effect; {@link #commit} does the rest.
 */
public final class WriteBack {
    private record FlatArray(Object array, long address, long snapshot) {}

    private final Import imported;
    private final Export export;
    private final HeapFormat format;
    private final long heap;
    /** From an address in the heap to its copy in the snapshot. */
    private final long toSnapshot;
    private final List<FlatArray> flatArrays = new ArrayList<>();

    private boolean commits;
    private boolean validates;

    public WriteBack(Import imported, Export export, long heap, long snapshot) {
        this.imported = imported;
        this.export = export;
        this.heap = heap;
        format = imported.atlas.format;
        toSnapshot = snapshot - heap;
    }

    /** An argument that travelled outside the heap, and may have been written. */
    public void addArray(int index, long address, long snapshot) {
        flatArrays.add(new FlatArray(imported.argument(index), address, snapshot));
    }

    /**
     * Makes the new objects. A kernel that uses atomics or locks may share its variables with other
     * threads, whose updates must not be lost: if there were any, the launch is refused.
     */
    public void prepare(boolean synchronizes) {
        validates = synchronizes;
        scan();
    }

    public void commit() {
        commits = true;
        validates = false;
        UNSAFE.fullFence(); // The new objects are complete before any thread can reach them.
        scan();
        UNSAFE.fullFence();
    }

    private void scan() {
        for (FlatArray flat : flatArrays) {
            Shape shape = imported.atlas.shapeOf(flat.array().getClass());
            scanPrimitives(flat.array(), shape, flat.address(), flat.snapshot());
        }
        for (Root root : imported.atlas.roots.values()) {
            scanFields(root.base(), root.shape(), heap + root.shape().hub);
        }
        for (int number = 0; number < imported.handles.length; number++) {
            scanObject(imported.objects.get(number), heap + imported.handles[number]);
        }
    }

    private void scanObject(Object object, long address) {
        Shape shape = imported.atlas.shapeOf(object.getClass());
        long elements = address + format.elementsOffset();
        if (shape.holdsReferences) {
            scanReferences((Object[]) object, elements);
        } else if (shape.isArray) {
            scanPrimitives(object, shape, elements, elements + toSnapshot);
        } else {
            scanFields(object, shape, address);
        }
    }

    private void scanFields(Object base, Shape shape, long address) {
        for (Slot slot : shape.used) {
            long field = address + slot.offset();
            if (!slot.isReference()) {
                scanValue(base, slot.jvmOffset(), slot.size(), slot.isCounter(), field, field + toSnapshot);
            } else if (isChanged(field)) {
                Object value = newTarget(field, UNSAFE.getReference(base, slot.jvmOffset()));
                if (commits) {
                    UNSAFE.putReference(base, slot.jvmOffset(), value);
                }
            }
        }
    }

    private void scanReferences(Object[] array, long element) {
        for (int i = 0; i < array.length; i++, element += format.referenceSize()) {
            if (isChanged(element)) {
                Object value = newTarget(element, array[i]);
                if (commits) {
                    array[i] = value;
                }
            }
        }
    }

    private boolean isChanged(long reference) {
        return format.readReference(reference) != format.readReference(reference + toSnapshot);
    }

    private Object newTarget(long reference, Object inJvm) {
        if (validates && inJvm != export.objectAt(format.readReference(reference + toSnapshot))) {
            throw conflict();
        }
        return export.objectAt(format.readReference(reference));
    }

    /** A word at a time, since long runs are mostly all changed or all unchanged. */
    private void scanPrimitives(Object array, Shape shape, long now, long before) {
        if (!commits && !validates) {
            return;
        }
        int size = shape.elementSize;
        long base = shape.jvmElementsOffset;
        long end = (long) Array.getLength(array) * size;
        for (long word = 0; word < end; word += Long.BYTES) {
            boolean isWhole = word + Long.BYTES <= end;
            long bits = isWhole ? UNSAFE.getLong(now + word) : 0;
            long difference = isWhole ? bits ^ UNSAFE.getLong(before + word) : -1;
            if (isWhole && commits && size == Integer.BYTES && (int) difference != 0 && difference >>> 32 != 0) {
                UNSAFE.putLongUnaligned(array, base + word, bits);
            } else if (difference != 0) {
                for (long at = word; at < Math.min(word + Long.BYTES, end); at += size) {
                    scanValue(array, base + at, size, false, now + at, before + at);
                }
            }
        }
    }

    private void scanValue(Object base, long offset, int size, boolean isCounter, long now, long before) {
        long bits = Memory.get(null, now, size);
        long oldBits = Memory.get(null, before, size);
        if (bits == oldBits) {
            return;
        }
        if (validates && Memory.get(base, offset, size) != oldBits) {
            throw conflict();
        }
        if (commits && isCounter && size == Integer.BYTES) {
            UNSAFE.getAndAddInt(base, offset, (int) (bits - oldBits));
        } else if (commits && isCounter) {
            UNSAFE.getAndAddLong(base, offset, bits - oldBits);
        } else if (commits) {
            Memory.put(base, offset, size, bits);
        }
    }

    private static Refusal conflict() {
        return new Refusal("another thread updated an atomic or locked variable while the kernel was updating it");
    }
}
