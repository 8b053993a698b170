package graal_py.streams;

/**
 * Finds a job's placement by the classes that make up the job. Every job comes here, however small.
 * The last of the program's classes among them keeps the entry, so that it can still be unloaded.
 */
final class Placements {
    private record Entry(Class<?>[] key, Object variant, Placement placement, Entry next) {}

    private static final ClassValue<Placements> BY_OWNER = new ClassValue<>() {
        @Override
        protected Placements computeValue(Class<?> owner) {
            return new Placements();
        }
    };

    private volatile Entry first;

    /** Returns the latest placement that was added under a key, or null. */
    static Placement find(Class<?>[] key, Object variant) {
        for (Entry entry = ownerOf(key).first; entry != null; entry = entry.next()) {
            if (entry.variant() == variant && areSame(entry.key(), key)) {
                return entry.placement().latest();
            }
        }
        return null;
    }

    /** Adds a placement and returns it, or else returns one that another thread has just added. */
    static Placement add(Class<?>[] key, Object variant, Placement made) {
        Placements owner = ownerOf(key);
        synchronized (owner) {
            Placement known = find(key, variant);
            if (known != null && known.epoch == made.epoch) {
                return known;
            }
            owner.first = new Entry(key, variant, made, owner.first);
            return made;
        }
    }

    private static Placements ownerOf(Class<?>[] key) {
        int index = key.length - 1;
        while (index >= 0 && (key[index] == null || key[index].getClassLoader() == null)) {
            index--;
        }
        return BY_OWNER.get(index < 0 ? Placements.class : key[index]);
    }

    private static boolean areSame(Class<?>[] one, Class<?>[] other) {
        boolean areSame = one.length == other.length;
        for (int i = 0; areSame && i < one.length; i++) {
            areSame = one[i] == other[i];
        }
        return areSame;
    }
}
