package graal_py.inplace;

/** A frame that has stopped at a point. Its values are the arguments of the point's action, and then its live values. */
final class Frame {
    final Point point;
    final Object[] references;
    final long[] bits;
    /** The frame that awaits this one, or null. */
    Frame caller;

    Frame(Point point, int size) {
        this.point = point;
        references = new Object[size];
        bits = new long[size];
    }

    int size() {
        return bits.length;
    }

    BitsOrReference value(int index) {
        return new BitsOrReference(references[index], bits[index]);
    }
}
