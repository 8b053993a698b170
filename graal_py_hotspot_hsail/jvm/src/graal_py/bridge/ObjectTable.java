package graal_py.bridge;

import java.util.Arrays;

/** Numbers objects by identity, from 0 up. It allocates nothing for each, as a map would. */
final class ObjectTable {
    private static final int SCRAMBLE = 0x9e3779b9;

    private Object[] objects;
    private int[] hashes;
    /** Open addressing. A bucket holds an object's number plus 1. */
    private int[] buckets;
    private int size;

    ObjectTable(int expected) {
        objects = new Object[0];
        hashes = new int[0];
        resize(Integer.highestOneBit(Math.max(expected, 8)) * 2);
    }

    int size() {
        return size;
    }

    Object get(int number) {
        return objects[number];
    }

    int identityHash(int number) {
        return hashes[number];
    }

    /** Negative if the object has no number. */
    int numberOf(Object object) {
        int bucket = firstBucket(System.identityHashCode(object));
        while (buckets[bucket] != 0 && objects[buckets[bucket] - 1] != object) {
            bucket = bucket + 1 & buckets.length - 1;
        }
        return buckets[bucket] - 1;
    }

    /** The object must have no number yet. */
    int add(Object object) {
        if (size == objects.length) {
            resize(2 * size);
        }
        objects[size] = object;
        hashes[size] = System.identityHashCode(object);
        enter(size);
        return size++;
    }

    private int firstBucket(int hash) {
        return hash * SCRAMBLE >>> Integer.numberOfLeadingZeros(buckets.length - 1);
    }

    private void enter(int number) {
        int bucket = firstBucket(hashes[number]);
        while (buckets[bucket] != 0) {
            bucket = bucket + 1 & buckets.length - 1;
        }
        buckets[bucket] = number + 1;
    }

    private void resize(int capacity) {
        objects = Arrays.copyOf(objects, capacity);
        hashes = Arrays.copyOf(hashes, capacity);
        buckets = new int[2 * capacity];
        for (int number = 0; number < size; number++) {
            enter(number);
        }
    }
}
