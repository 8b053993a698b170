package graal_py.inplace;

import static graal_py.bridge.Memory.UNSAFE;

import graal_py.bridge.Slot;
import java.util.ArrayDeque;

/** Makes the stores of references that a card's threads have logged, as objects of {@code graalpy.vm.live.DeferredStore}. */
final class DeferredStores {
    private final Slot holder, offset, value, earlier;
    private final ArrayDeque<Object> entries = new ArrayDeque<>();

    private DeferredStores(Class<?> entry) {
        holder = Slot.of(entry, "holder");
        offset = Slot.of(entry, "offset");
        value = Slot.of(entry, "value");
        earlier = Slot.of(entry, "earlier");
    }

    /** Makes the stores of some threads, given the latest entry of each, and lets go of those entries. */
    static void replay(Object[] logs, int from, int to) {
        DeferredStores stores = null;
        for (int thread = from; thread < to; thread++) {
            if (logs[thread] != null) {
                stores = stores == null ? new DeferredStores(logs[thread].getClass()) : stores;
                stores.replayInOrder(logs[thread]);
                logs[thread] = null;
            }
        }
    }

    private void replayInOrder(Object latest) {
        for (Object entry = latest; entry != null; entry = earlier.get(entry)) {
            entries.push(entry);
        }
        for (Object entry; (entry = entries.poll()) != null; ) {
            UNSAFE.putReference(holder.get(entry), offset.getLong(entry), value.get(entry));
        }
    }
}
