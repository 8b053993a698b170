package graalpy.streams;

/** A sink takes a flow's values one at a time. */
abstract class Sink {
    /** Takes a value, and tells whether more are wanted. */
    abstract boolean accept(Value value);
}
