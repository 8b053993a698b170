package graal_py.inplace;

import static graal_py.bridge.Memory.UNSAFE;
import static graal_py.inplace.WorkspaceLayout.ENTRY_WORDS;

import graal_py.bridge.Memory;
import graal_py.inplace.WorkspaceLayout.Word;
import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;

/**
 * Reads the frames that stopped in a slice, and makes real objects of the new ones that they refer to.
 *
 * <p>{@code graalpy.vm.live.Stops} writes the log. An entry's header holds, from the top: the
 * work-item, the point, whether it is its frame's last entry, and which values are references.
 */
final class Log extends NewObjects {
    private static final int VALUES = ENTRY_WORDS - 1;

    private final Workspace workspace;
    private final long[] words;
    /** The holder and the value of each store that ends a work-item, in turn, and its offset. */
    private final Object[] lastStores = new Object[2 * WorkspaceLayout.MAX_BATCH];
    private final long[] lastOffsets = new long[WorkspaceLayout.MAX_BATCH];

    Log(Workspace workspace) {
        super(workspace.hotspot, workspace.code, workspace.words, Memory.elementsOffset(long[].class));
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
        fillAll();
        workspace.clearOut();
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

    @Override
    Object outside(int number) {
        return workspace.out[number];
    }
}
