package graal_py.copying;

import java.util.Arrays;

/**
 * Numbers objects by identity, from 0 up. A large table is slow for its cache misses alone, so a
 * look-up touches one bucket, and allocates nothing.
 */
final class ObjectTable {
    private static final int SCRAMBLE = 0x9e3779b9;

    private Object[] objects;
    /**
     * Open addressing, at most half full. The bits of a bucket that could index the table hold an
     * object's number plus 1, and those above them some of its hash.
     */
    private int[] buckets;
    private int size;
    /** Keeps the reads of {@link #prefetch} from being optimised away. */
    private int prefetched;

    ObjectTable(int expected) {
        objects = new Object[0];
        resize(Math.max(expected, 8));
    }

    int size() {
        return size;
    }

    Object get(int number) {
        return objects[number];
    }

    /** Reads the buckets of several objects at once, so that their cache misses overlap. */
    void prefetch(Object[] array, int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) {
            sum += buckets[firstBucket(System.identityHashCode(array[i]))];
        }
        prefetched += sum;
    }

    /** Returns an object's number, or -1 if it has none. */
    int numberOf(Object object) {
        int hash = System.identityHashCode(object);
        int mask = buckets.length - 1;
        for (int bucket = firstBucket(hash); buckets[bucket] != 0; bucket = bucket + 1 & mask) {
            int number = (buckets[bucket] & mask) - 1;
            if (((buckets[bucket] ^ hash) & ~mask) == 0 && objects[number] == object) {
                return number;
            }
        }
        return -1;
    }

    /** Numbers an object that has no number yet. */
    int add(Object object) {
        if (size == objects.length) {
            resize(2 * size);
        }
        objects[size] = object;
        enter(size);
        return size++;
    }

    private int firstBucket(int hash) {
        return hash * SCRAMBLE >>> Integer.numberOfLeadingZeros(buckets.length - 1);
    }

    private void enter(int number) {
        int hash = System.identityHashCode(objects[number]);
        int mask = buckets.length - 1;
        int bucket = firstBucket(hash);
        while (buckets[bucket] != 0) {
            bucket = bucket + 1 & mask;
        }
        buckets[bucket] = hash & ~mask | number + 1;
    }

    private void resize(int capacity) {
        objects = Arrays.copyOf(objects, capacity);
        buckets = new int[4 * Integer.highestOneBit(capacity - 1)];
        for (int number = 0; number < size; number++) {
            enter(number);
        }
    }
}
