package graal_py.inplace;

import static graal_py.bridge.Channel.list;

import graal_py.bridge.Memory;
import java.util.List;

/** Describes a class of which a kernel makes objects: where each field is, and its size, which is 0 for a reference. */
final class Blueprint {
    final Class<?> type;
    final int[] offsets;
    final int[] sizes;
    /** Where the elements start and the size of each, if it is a class of arrays. */
    final long elementsOffset;
    final int elementSize;

    Blueprint(Class<?> type, List<Object> fields) {
        this.type = type;
        offsets = new int[fields.size()];
        sizes = new int[fields.size()];
        for (int index = 0; index < offsets.length; index++) {
            offsets[index] = Slots.integer(list(fields.get(index)).get(0));
            sizes[index] = Slots.integer(list(fields.get(index)).get(1));
        }
        elementsOffset = type.isArray() ? Memory.elementsOffset(type) : 0;
        elementSize = type.isArray() ? Memory.UNSAFE.arrayIndexScale(type) : 0;
    }
}
