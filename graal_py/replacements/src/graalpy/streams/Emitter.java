package graalpy.streams;

import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;

/** An emitter is the consumer to which the function of a mapMulti stage gives its values. */
final class Emitter implements IntConsumer, LongConsumer, DoubleConsumer, Consumer<Object> {
    private final Sink next;
    boolean wantsMore = true;

    Emitter(Sink next) {
        this.next = next;
    }

    @Override
    public void accept(int value) {
        wantsMore &= next.accept(Value.of(value));
    }

    @Override
    public void accept(long value) {
        wantsMore &= next.accept(Value.of(value));
    }

    @Override
    public void accept(double value) {
        wantsMore &= next.accept(Value.of(value));
    }

    @Override
    public void accept(Object value) {
        wantsMore &= next.accept(Value.of(value));
    }
}
