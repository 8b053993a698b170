package graal_py.inplace;

import static graal_py.bridge.Memory.UNSAFE;
import static graal_py.inplace.WorkspaceLayout.ENTRY_WORDS;

import graal_py.bridge.Memory;
import graal_py.inplace.WorkspaceLayout.Word;
import java.lang.reflect.Array;
import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;

/**
 * Reads the frames that stopped in a slice, and makes real objects of the new ones that they refer to.
 *
 * <p>{@code graalpy.vm.live.Stops} writes the log. An entry's header holds, from the top: the
 * work-item, the point, whether it is its frame's last entry, and which values are references.
 */
final class Log {
    private static final int VALUES = ENTRY_WORDS - 1;
    private static final int MADE = 1;
    private static final long WORDS_OFFSET = Memory.elementsOffset(long[].class);

    private final Workspace workspace;
    private final long[] words;
    /** The objects that have been made. The mark word of each one's original is then its number, and the bit MADE. */
    private Object[] made = new Object[16];
    private int[] originals = new int[16];
    private Blueprint[] shapes = new Blueprint[16];
    private int madeCount;
    /** The holder and the value of each store that ends a work-item, in turn, and its offset. */
    private final Object[] lastStores = new Object[2 * WorkspaceLayout.MAX_BATCH];
    private final long[] lastOffsets = new long[WorkspaceLayout.MAX_BATCH];

    Log(Workspace workspace) {
        this.workspace = workspace;
        words = workspace.words;
    }

    /**
     * Returns the innermost frame of each work-item from the first on, or null for one that has ended.
     * Most that stop have only their result left to store, which is done here and needs no frame.
     */
    @DontInline
    Frame[] read(int first, int count) {
        Frame[] innermost = new Frame[count];
        int start = workspace.get(Word.LOG) / Long.BYTES;
        // Lanes take turns, but one work-item's entries are in order. So they are read from the last.
        int[] unread = new int[count];
        int stores = 0;
        for (int entry = workspace.get(Word.LOG_TOP) / Long.BYTES - ENTRY_WORDS; entry >= start; entry -= ENTRY_WORDS) {
            int item = (int) (words[entry] >> Integer.SIZE) - first;
            int header = (int) words[entry];
            if ((header & 1 << VALUES) != 0) {
                Point point = workspace.code.points[header >>> VALUES + 1];
                if (point.action == Point.Action.STORE && point.resumer == 0) {
                    lastStores[2 * stores] = objectOf((int) words[entry + 1]);
                    lastOffsets[stores] = words[entry + 2];
                    lastStores[2 * stores++ + 1] = objectOf((int) words[entry + 3]);
                    continue;
                }
                Frame frame = new Frame(point, unread[item] = point.size);
                frame.caller = innermost[item];
                innermost[item] = frame;
            }
            int from = Math.max(unread[item] - 1, 0) / VALUES * VALUES;
            readValues(entry, innermost[item], from, unread[item] - from);
            unread[item] = from;
        }
        for (int number = 0; number < madeCount; number++) {
            fill(made[number], WORDS_OFFSET + originals[number], shapes[number]);
        }
        Arrays.fill(made, 0, madeCount, null);
        madeCount = 0;
        workspace.clearOut();
        UNSAFE.storeFence(); // As at the end of a constructor.
        for (int store = 0; store < stores; store++) {
            UNSAFE.putReference(lastStores[2 * store], lastOffsets[store], lastStores[2 * store + 1]);
        }
        Arrays.fill(lastStores, 0, 2 * stores, null);
        return innermost;
    }

    private void readValues(int entry, Frame frame, int from, int count) {
        for (int index = 0; index < count; index++) {
            long value = words[entry + 1 + index];
            if ((words[entry] & 1 << index) != 0) {
                frame.references[from + index] = objectOf((int) value);
            } else {
                frame.bits[from + index] = value;
            }
        }
    }

    /** Returns the object for a handle. A new one is still empty. */
    private Object objectOf(int handle) {
        if (handle == 0 || handle % 2 == 1) {
            return handle == 0 ? null : workspace.out[handle / 2];
        }
        long original = WORDS_OFFSET + handle;
        int mark = UNSAFE.getInt(words, original);
        if ((mark & MADE) != 0) {
            return made[mark >>> 1];
        }
        if (madeCount == made.length) {
            made = Arrays.copyOf(made, 2 * madeCount);
            originals = Arrays.copyOf(originals, 2 * madeCount);
            shapes = Arrays.copyOf(shapes, 2 * madeCount);
        }
        Blueprint shape = shapes[madeCount] = workspace.code.shapes[(mark & (1 << WorkspaceLayout.LINK_SHIFT) - 1) >> WorkspaceLayout.SHAPE_SHIFT];
        originals[madeCount] = handle;
        UNSAFE.putInt(words, original, madeCount << 1 | MADE);
        Class<?> component = shape.type.getComponentType();
        int length = component == null ? 0 : UNSAFE.getInt(words, original + workspace.hotspot.arrayLengthOffset);
        return made[madeCount++] = component == null ? Memory.allocate(shape.type) : Array.newInstance(component, length);
    }

    private void fill(Object object, long original, Blueprint shape) {
        long elements = original + shape.elementsOffset;
        if (object instanceof Object[] array) {
            for (int index = 0; index < array.length; index++) {
                array[index] = objectOf(UNSAFE.getInt(words, elements + (long) index * workspace.hotspot.referenceSize));
            }
        } else if (shape.type.isArray()) {
            long size = (long) Array.getLength(object) * UNSAFE.arrayIndexScale(shape.type);
            UNSAFE.copyMemory(words, elements, object, shape.elementsOffset, size);
        }
        for (int field = 0; field < shape.offsets.length; field++) {
            long offset = shape.offsets[field];
            int size = shape.sizes[field];
            if (size == 0) {
                UNSAFE.putReference(object, offset, objectOf(UNSAFE.getInt(words, original + offset)));
            } else {
                Memory.put(object, offset, size, Memory.get(words, original + offset, size));
            }
        }
    }
}
