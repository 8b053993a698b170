package graalpy.streams;

/** Names the four kinds of values in a stream. The parser folds them, and so parses only the arm that applies. */
final class Shapes {
    static final int INT = 0, LONG = 1, DOUBLE = 2, OBJECT = 3;

    private Shapes() {}
}
