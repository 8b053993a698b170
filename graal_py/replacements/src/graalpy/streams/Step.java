package graalpy.streams;

/** A step is a stage of a stream: it passes on none, one or several values for each that it takes. */
abstract class Step extends Flow {
    final Flow upstream;
    final Object function;

    Step(Flow upstream, Object function, int shape) {
        super(shape);
        this.upstream = upstream;
        this.function = function;
    }

    /** Takes a value, and tells whether more are wanted. */
    abstract boolean accept(Value value, Sink next);

    @Override
    boolean each(Sink next) {
        return upstream.each(new Sink() {
            @Override
            boolean accept(Value value) {
                return Step.this.accept(value, next);
            }
        });
    }
}
