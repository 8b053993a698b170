package graal_py.api;

import graal_py.groups.Launcher;
import graal_py.groups.Shape;
import java.util.Objects;
import java.util.function.IntConsumer;

/** A range is the work-items of a launch, in one to three dimensions. It never changes. */
public final class Range {
    private final Shape shape;

    private Range(Shape shape) {
        this.shape = shape;
    }

    /** Returns a range with so many work-items in each dimension. Dimension 0 varies fastest. */
    public static Range of(int... sizes) {
        return new Range(new Shape(sizes, null));
    }

    /** Returns this range in groups of a size, which must divide the range's in each dimension. */
    public Range group(int... sizes) {
        return new Range(shape.withGroup(Objects.requireNonNull(sizes)));
    }

    /**
     * Calls the body with the flattened id of each work-item, and returns when all have ended. If any
     * throw, the others still finish, and then the exception of the lowest one is thrown.
     *
     * <p>Under graal-py's agent the body runs on a device. Otherwise it runs on this JVM, one
     * work-item at a time.
     */
    public void forEach(IntConsumer body) {
        Launcher.current().launch(shape, Objects.requireNonNull(body));
    }

    /** Internal: returns the sizes in the form that graal-py's own classes take. */
    public Shape shape() {
        return shape;
    }

    @Override
    public String toString() {
        return shape.toString();
    }
}
