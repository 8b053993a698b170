package graalpy.streams;

import static graalpy.streams.Shapes.OBJECT;

import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import java.util.RandomAccess;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.StreamSupport;

/** This source yields a collection's elements, by index where that means the same as by an iterator. */
final class CollectionElements extends Flow {
    private final Collection<?> collection;

    CollectionElements(Collection<?> collection) {
        super(OBJECT);
        this.collection = collection;
    }

    private boolean hasIndex() {
        return collection instanceof RandomAccess && collection instanceof List
                && !(collection instanceof CopyOnWriteArrayList);
    }

    /** Has one loop for both ways, so that the stages after it are inlined once. */
    @Override
    boolean each(Sink sink) {
        Iterator<?> iterator = hasIndex() ? null : collection.iterator();
        int size = iterator == null ? collection.size() : 0;
        boolean isWanted = true;
        for (int i = 0; isWanted && (iterator == null ? i < size : iterator.hasNext()); i++) {
            isWanted = sink.accept(Value.of(iterator == null ? ((List<?>) collection).get(i) : iterator.next()));
            if (iterator == null && collection.size() != size) {
                throw new ConcurrentModificationException();
            }
        }
        return isWanted;
    }

    @Override
    long size() {
        return hasIndex() ? collection.size() : collection.spliterator().getExactSizeIfKnown();
    }

    @Override
    Object toJdk() {
        return StreamSupport.stream(collection.spliterator(), false);
    }
}
