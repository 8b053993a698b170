package graal_py.bridge;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Reads a list of plain values from first to last, each as the type that it is known to have. */
public final class Arguments {
    private final Iterator<Object> values;

    public Arguments(Object list) {
        values = Channel.list(list).iterator();
    }

    public Object next() {
        return values.next();
    }

    public boolean flag() {
        return (Boolean) next();
    }

    public long number() {
        return (Long) next();
    }

    public int integer() {
        return Math.toIntExact(number());
    }

    public String text() {
        return (String) next();
    }

    public List<Object> items() {
        return Channel.list(next());
    }

    /** Reads a list of lists. */
    public List<Arguments> rows() {
        List<Arguments> rows = new ArrayList<>();
        for (Object row : items()) {
            rows.add(new Arguments(row));
        }
        return rows;
    }
}
