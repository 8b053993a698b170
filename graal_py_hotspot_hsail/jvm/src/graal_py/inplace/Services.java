package graal_py.inplace;

import static graal_py.bridge.Memory.UNSAFE;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.AbstractCollection;
import java.util.Collection;
import java.util.Iterator;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;

/** A kernel stops to have these called, in the cases that {@code graalpy.vm.live.Natives} does not do itself. */
final class Services {
    private static volatile MethodHandle clone;

    private Services() {}

    static void initializeOnJvm(Class<?> type) {
        UNSAFE.ensureClassInitialized(type);
    }

    static int hashOnJvm(Object object) {
        return System.identityHashCode(object);
    }

    static int lengthOnJvm(Object array) {
        return Array.getLength(array);
    }

    static <T> Collection<T> elementsOnJvm(Stream<T> stream) {
        Spliterator<T> elements = stream.spliterator();
        return new AbstractCollection<>() {
            @Override
            public Iterator<T> iterator() {
                return Spliterators.iterator(elements);
            }

            @Override
            public Spliterator<T> spliterator() {
                return elements;
            }

            @Override
            public int size() {
                return (int) Math.min(elements.estimateSize(), Integer.MAX_VALUE);
            }
        };
    }

    static Object cloneOnJvm(Object original) throws Throwable {
        if (clone == null) {
            clone = Linking.TRUSTED.findSpecial(Object.class, "clone", MethodType.methodType(Object.class), Object.class);
        }
        return clone.invokeExact(original);
    }

    static void arraycopyOnJvm(Object source, int from, Object target, int to, int count) {
        System.arraycopy(source, from, target, to, count);
    }
}
