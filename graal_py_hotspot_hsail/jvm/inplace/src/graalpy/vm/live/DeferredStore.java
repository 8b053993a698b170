package graalpy.vm.live;

import graalpy.api.Raw;
import graalpy.api.Unchecked;

/**
 * A deferred store is one of a reference, which a kernel on a mirror leaves for the JVM to make.
 *
 * <p>Each of the card's threads has a log of them, and {@code logs} holds the latest of each log.
 * graal_py.inplace.DeferredStores reads them after the launch.
 */
final class DeferredStore {
    Object holder;
    long offset;
    Object value;
    DeferredStore earlier;
    /** This store and all the earlier ones lie between these addresses, which spares most reads a search. */
    long lowest, highest;

    /** Fills a new entry, and makes it the latest. It replaces an entry for the same place that has just been added. */
    @Unchecked
    static void add(DeferredStore[] logs, DeferredStore entry, Object holder, long offset, Object value) {
        DeferredStore latest = logs[LiveLayout.indexInBatch()];
        long address = LiveLayout.addressOf(holder) + offset;
        entry.holder = holder;
        entry.offset = offset;
        entry.value = value;
        entry.earlier = latest != null && latest.holder == holder && latest.offset == offset ? latest.earlier : latest;
        entry.lowest = latest != null && latest.lowest < address ? latest.lowest : address;
        entry.highest = latest != null && latest.highest > address ? latest.highest : address;
        Raw.putReference(logs, LiveLayout.referencesOffset() + (long) LiveLayout.indexInBatch() * LiveLayout.referenceSize(), entry);
    }

    /** Reads a reference as it will be once this thread's stores have been made. */
    @Unchecked
    static Object read(DeferredStore[] logs, Object holder, long offset) {
        long address = LiveLayout.addressOf(holder) + offset;
        DeferredStore entry = logs[LiveLayout.indexInBatch()];
        for (; entry != null && entry.lowest <= address && address <= entry.highest; entry = entry.earlier) {
            if (entry.holder == holder && entry.offset == offset) {
                return entry.value;
            }
        }
        return Raw.getReference(holder, offset);
    }
}
