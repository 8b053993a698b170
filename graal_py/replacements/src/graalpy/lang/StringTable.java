package graalpy.lang;

import graalpy.api.OutOfLine;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** String.intern on a device. The interpreter uses the host's own table. */
public final class StringTable {
    private static final int BUCKETS = 1024;

    /** All that the host has interned. It sets this after each compilation. */
    private static volatile String[] literals = {};

    private static final AtomicReferenceArray<Entry> ADDED = new AtomicReferenceArray<>(BUCKETS);

    private static final class Entry {
        String text;
        Entry next;
    }

    private StringTable() {}

    @OutOfLine
    public static String intern(String text) {
        for (String literal : literals) {
            if (literal.equals(text)) {
                return literal;
            }
        }
        int bucket = text.hashCode() & BUCKETS - 1;
        Entry added = new Entry();
        added.text = text;
        do {
            added.next = ADDED.get(bucket);
            for (Entry entry = added.next; entry != null; entry = entry.next) {
                if (entry.text.equals(text)) {
                    return entry.text;
                }
            }
        } while (!ADDED.compareAndSet(bucket, added.next, added));
        return text;
    }
}
