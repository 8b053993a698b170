package graal_py.streams;

import graal_py.bridge.Memory;
import java.lang.reflect.Field;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Spliterator;

/**
 * Throws if a collection was modified while its stream ran. The JDK's spliterators look for
 * themselves, but cannot when a kernel has their elements.
 */
final class FailFast {
    /**
     * The fields that lead from a spliterator to its collection, and from a sublist to the whole.
     * LinkedList's is not among them: a parallel stream of the JDK's draws from it beforehand too.
     */
    private static final List<String> LINKS = List.of("this$0", "alist", "map", "tree", "root");

    private FailFast() {}

    static void check(Spliterator<?> source) {
        Object expected = read(source, "expectedModCount");
        Object collection = expected == null ? source : owner(source);
        if (collection != source && !expected.equals(read(collection, "modCount"))) {
            throw new ConcurrentModificationException();
        }
    }

    private static Object owner(Object view) {
        for (String link : LINKS) {
            Object next = read(view, link);
            if (next != null && read(next, "modCount") != null) {
                return owner(next);
            }
        }
        return view;
    }

    /** Returns the value of a field, or null unless a class of java.util declares it. */
    private static Object read(Object object, String name) {
        Field field = Memory.findField(object.getClass(), name);
        boolean isKnown = field != null && field.getDeclaringClass().getPackageName().equals("java.util");
        return isKnown ? Memory.read(object, field) : null;
    }
}
