package graal_py.copying;

import static graal_py.bridge.Memory.UNSAFE;

import graal_py.bridge.Memory;
import graal_py.bridge.Refusal;
import graal_py.copying.Atlas.Root;
import graal_py.copying.Shape.Place;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import jdk.internal.misc.Unsafe;

/**
 * Brings a launch's changes to the JVM: those fields and elements, and only those, that differ from
 * a snapshot taken before it. What other threads have written elsewhere therefore stays.
 *
 * <p>Volatile and atomic variables are written last, so that they publish the rest. No update of
 * them by another thread is lost: they are added to, or set by one compare-and-set, or set while no
 * other thread can run. Where none of these will do, the launch is refused.
 */
final class WriteBack {
    /** These are the ways in which a kernel may share variables with other threads. */
    enum Synchronization {
        NONE,
        /** It adds to atomic variables, and neither uses the sums nor sets them. */
        ADDS,
        ATOMICS,
        LOCKS
    }

    private enum Pass { PREPARE, STORE, UNDO }

    private record FlatArray(Object array, long address, long snapshot) {}

    /** A change to a volatile or atomic variable. Its size is 0 if it holds a reference. */
    private record Update(Object base, long offset, int size, long before, long after) {}

    private final Import imported;
    private final NativeMemory nativeMemory;
    private final Export export;
    private final HeapFormat format;
    private final long heap;
    /** The distance from an address in the heap to its copy in the snapshot. */
    private final long toSnapshot;
    private final List<FlatArray> flatArrays = new ArrayList<>();
    private final Set<Object> atomicArrays = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Update> updates = new ArrayList<>();

    private Synchronization synchronization;
    private String atomicElements;
    private boolean isContended;
    private Pass pass;

    WriteBack(Import imported, NativeMemory nativeMemory, Export export, long heap, long snapshot) {
        this.imported = imported;
        this.nativeMemory = nativeMemory;
        this.export = export;
        this.heap = heap;
        format = imported.atlas.format;
        toSnapshot = snapshot - heap;
    }

    /** Adds an argument that travelled outside the heap, and may have been written. */
    void addArray(int index, long address, long snapshot) {
        flatArrays.add(new FlatArray(imported.argument(index), address, snapshot));
    }

    /**
     * Makes the new objects, and looks for other threads' updates. It changes nothing in the JVM.
     * {@code elements} has the letters of the types whose plain arrays the kernel may update atomically.
     */
    void prepare(Synchronization how, String elements, boolean isSoleUser) {
        synchronization = how;
        boolean needsSolitude = how.compareTo(Synchronization.ATOMICS) >= 0;
        boolean hasCompany = (needsSolitude || !elements.isEmpty()) && !isSoleUser && !Solitude.isAlone();
        isContended = needsSolitude && hasCompany;
        atomicElements = hasCompany ? elements : "";
        if (isContended && how == Synchronization.LOCKS) {
            throw refusal("the kernel takes a lock, which on a copy would not exclude the program's other threads");
        }
        if (how != Synchronization.NONE) {
            findAtomicArrays();
        }
        scan(Pass.PREPARE);
        if (isContended && updates.size() > 1) {
            throw refusal("the kernel updated several atomic variables, which the program's other threads may share");
        }
    }

    /** Changes the JVM's objects, or leaves them as they were and throws a {@link Refusal}. */
    void commit() {
        UNSAFE.fullFence(); // The new objects are complete before any thread can reach them.
        scan(Pass.STORE);
        UNSAFE.fullFence();
        for (Update update : updates) {
            if (!isContended) {
                apply(update);
            } else if (!compareAndSet(update)) {
                scan(Pass.UNDO);
                throw conflict();
            }
        }
        UNSAFE.fullFence();
    }

    private void findAtomicArrays() {
        for (int number = 0; number < imported.handles.length; number++) {
            for (Place place : imported.atlas.shapeOf(imported.objects.get(number).getClass()).used) {
                if (place.holdsAtomics()) {
                    long field = heap + imported.handles[number] + place.offset();
                    atomicArrays.add(export.objectAt(format.readReference(field + toSnapshot)));
                }
            }
        }
    }

    private boolean hasAtomicElements(Object array) {
        return atomicElements.indexOf(array.getClass().getName().charAt(1)) >= 0;
    }

    private void scan(Pass next) {
        pass = next;
        for (FlatArray flat : flatArrays) {
            Shape shape = imported.atlas.shapeOf(flat.array().getClass());
            scanPrimitives(flat.array(), shape, hasAtomicElements(flat.array()), flat.address(), flat.snapshot());
        }
        for (NativeMemory.Region region : nativeMemory.regions) {
            long copy = heap + region.offset();
            scanValues(null, region.start(), region.size(), Byte.BYTES, false, copy, copy + toSnapshot);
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
        if (!shape.isArray) {
            scanFields(object, shape, address);
            return;
        }
        long elements = address + format.elementsOffset();
        boolean isAtomic = atomicArrays.contains(object) || hasAtomicElements(object);
        if (!shape.holdsReferences) {
            scanPrimitives(object, shape, isAtomic, elements, elements + toSnapshot);
            return;
        }
        for (long i = 0, length = Array.getLength(object); i < length; i++) {
            long offset = shape.jvmElementsOffset + i * Unsafe.ARRAY_OBJECT_INDEX_SCALE;
            scanReference(object, offset, isAtomic, elements + i * shape.elementSize);
        }
    }

    private void scanFields(Object base, Shape shape, long address) {
        for (Place place : shape.used) {
            long field = address + place.offset();
            if (place.isReference()) {
                scanReference(base, place.jvmOffset(), place.isVolatile(), field);
            } else {
                scanValue(base, place.jvmOffset(), place.size(), place.isVolatile(), field, field + toSnapshot);
            }
        }
    }

    private void scanReference(Object base, long offset, boolean isShared, long reference) {
        long after = format.readReference(reference);
        long before = format.readReference(reference + toSnapshot);
        if (after == before) {
            return;
        }
        Object target = export.objectAt(pass == Pass.UNDO ? before : after);
        if (pass != Pass.PREPARE) {
            if (!isShared) {
                UNSAFE.putReference(base, offset, target);
            }
            return;
        }
        if (synchronization != Synchronization.NONE && UNSAFE.getReference(base, offset) != export.objectAt(before)) {
            throw conflict();
        }
        if (isShared) {
            updates.add(new Update(base, offset, 0, before, after));
        }
    }

    private void scanPrimitives(Object array, Shape shape, boolean isShared, long now, long before) {
        long bytes = (long) Array.getLength(array) * shape.elementSize;
        scanValues(array, shape.jvmElementsOffset, bytes, shape.elementSize, isShared, now, before);
    }

    /** Compares a word at a time, since long runs are mostly all changed or all unchanged. */
    private void scanValues(Object array, long base, long end, int size, boolean isShared, long now, long before) {
        if (pass == Pass.PREPARE ? synchronization == Synchronization.NONE : isShared) {
            return;
        }
        boolean storesPairs = pass == Pass.STORE && size == Integer.BYTES;
        for (long word = 0; word < end; word += Long.BYTES) {
            boolean isWhole = word + Long.BYTES <= end;
            long bits = isWhole ? UNSAFE.getLong(now + word) : 0;
            long difference = isWhole ? bits ^ UNSAFE.getLong(before + word) : -1;
            if (isWhole && storesPairs && (int) difference != 0 && difference >>> 32 != 0) {
                UNSAFE.putLongUnaligned(array, base + word, bits);
            } else if (difference != 0) {
                for (long at = word; at < Math.min(word + Long.BYTES, end); at += size) {
                    scanValue(array, base + at, size, isShared, now + at, before + at);
                }
            }
        }
    }

    private void scanValue(Object base, long offset, int size, boolean isShared, long now, long snapshot) {
        long after = Memory.get(null, now, size);
        long before = Memory.get(null, snapshot, size);
        if (after == before) {
            return;
        }
        if (pass != Pass.PREPARE) {
            if (!isShared) {
                Memory.put(base, offset, size, pass == Pass.UNDO ? before : after);
            }
            return;
        }
        boolean mayHaveMoved = synchronization == Synchronization.NONE || isShared && isSum(size);
        if (!mayHaveMoved && Memory.get(base, offset, size) != before) {
            throw conflict();
        }
        if (isShared) {
            updates.add(new Update(base, offset, size, before, after));
        }
    }

    private boolean isSum(int size) {
        return synchronization == Synchronization.ADDS && size >= Integer.BYTES;
    }

    private void apply(Update u) {
        if (u.size() == 0) {
            UNSAFE.putReference(u.base(), u.offset(), export.objectAt(u.after()));
        } else if (!isSum(u.size())) {
            Memory.put(u.base(), u.offset(), u.size(), u.after());
        } else if (u.size() == Integer.BYTES) {
            UNSAFE.getAndAddInt(u.base(), u.offset(), (int) (u.after() - u.before()));
        } else {
            UNSAFE.getAndAddLong(u.base(), u.offset(), u.after() - u.before());
        }
    }

    private boolean compareAndSet(Update u) {
        return switch (u.size()) {
            case 0 -> UNSAFE.compareAndSetReference(
                    u.base(), u.offset(), export.objectAt(u.before()), export.objectAt(u.after()));
            case 1 -> UNSAFE.compareAndSetByte(u.base(), u.offset(), (byte) u.before(), (byte) u.after());
            case 2 -> UNSAFE.compareAndSetShort(u.base(), u.offset(), (short) u.before(), (short) u.after());
            case 4 -> UNSAFE.compareAndSetInt(u.base(), u.offset(), (int) u.before(), (int) u.after());
            default -> UNSAFE.compareAndSetLong(u.base(), u.offset(), u.before(), u.after());
        };
    }

    private static Refusal conflict() {
        return refusal("another thread updated an atomic or locked variable while the kernel was updating it");
    }

    private static Refusal refusal(String reason) {
        return new Refusal(Refusal.Scope.LAUNCH, reason);
    }
}
