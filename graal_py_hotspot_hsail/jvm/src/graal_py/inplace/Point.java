package graal_py.inplace;

import static graal_py.bridge.Channel.list;
import static graal_py.bridge.Memory.UNSAFE;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.List;

/** A point is a place where a kernel's frame may stop, with what the JVM is then to do for it. */
final class Point {
    /** {@code jvm/inplace/nodes.py} says what each means. */
    enum Action {
        HAND_BACK, CONTINUE, AWAIT, CALL, CALL_VIRTUAL, CONSTRUCT, NEW_ARRAY, STORE, STORE_VOLATILE, MAKE_EXCEPTION, RAISE,
        THROW, RETURN
    }

    final int number;
    final Action action;
    /** How many of a frame's values are the action's arguments, and how many there are in all. */
    final int arity;
    final int size;
    /** Whether the frame has a handler for what the action throws. */
    final boolean catches;
    /** The service that goes on from here, or 0 if the frame has no more to do. */
    final int resumer;
    /** The Java frames that were inlined into this one, innermost first. */
    final StackTraceElement[] stack;

    private final List<Object> subject;
    /** The class of the method to call, of the array to make, or of the exception. */
    private final Class<?> type;
    private volatile Call call;

    private record Call(MethodType type, MethodHandle spread) {}

    Point(int number, List<Object> plain, Inquiry inquiry) {
        this.number = number;
        action = Action.valueOf((String) plain.get(0));
        arity = Slots.integer(plain.get(1));
        size = Slots.integer(plain.get(2));
        subject = list(plain.get(3));
        type = subject.isEmpty() ? null : inquiry.classNamed(subject.get(0));
        catches = (Boolean) plain.get(5);
        resumer = Slots.integer(plain.get(6));
        stack = new StackTraceElement[list(plain.get(4)).size()];
        for (int index = 0; index < stack.length; index++) {
            List<Object> frame = list(list(plain.get(4)).get(index));
            stack[index] = new StackTraceElement(
                    (String) frame.get(0), (String) frame.get(1), (String) frame.get(2), Slots.integer(frame.get(3)));
        }
    }

    /** Does what a frame asks for, and returns the result. That of an AWAIT, or of a HAND_BACK, is not made here. */
    BitsOrReference perform(Frame frame, Code code) throws Throwable {
        switch (action) {
            case STORE -> UNSAFE.putReference(frame.references[0], frame.bits[1], frame.references[2]);
            case STORE_VOLATILE -> UNSAFE.putReferenceVolatile(frame.references[0], frame.bits[1], frame.references[2]);
            case THROW -> throw (Throwable) frame.references[0];
            case RAISE -> throw exception(frame, code);
            case MAKE_EXCEPTION -> {
                return new BitsOrReference(exception(frame, code), 0);
            }
            case NEW_ARRAY -> {
                return new BitsOrReference(Array.newInstance(type.getComponentType(), (int) frame.bits[0]), 0);
            }
            case CALL, CALL_VIRTUAL, CONSTRUCT -> {
                return call(frame);
            }
            default -> { }
        }
        return action == Action.RETURN && arity > 0 ? frame.value(0) : BitsOrReference.NOTHING;
    }

    private BitsOrReference call(Frame frame) throws Throwable {
        Call linked = call;
        if (linked == null) {
            MethodHandle method = Linking.method(action, type, (String) subject.get(1), (String) subject.get(2), arity);
            MethodHandle spread = method.asType(method.type().generic()).asSpreader(Object[].class, arity);
            call = linked = new Call(method.type(), spread);
        }
        Object[] arguments = new Object[arity];
        for (int index = 0; index < arity; index++) {
            arguments[index] = frame.value(index).as(linked.type.parameterType(index));
        }
        return BitsOrReference.of(linked.type.returnType(), (Object) linked.spread.invokeExact(arguments));
    }

    /** Makes the exception of a failed check. Its message is texts, with the kind of an argument between each two. */
    private Throwable exception(Frame frame, Code code) throws Throwable {
        StringBuilder message = new StringBuilder((String) subject.get(1));
        for (int index = 0; 2 * index + 2 < subject.size(); index++) {
            Object object = frame.references[index];
            int bits = (int) frame.bits[index];
            boolean isInt = subject.get(2 * index + 2).equals("int");
            message.append(isInt ? bits : (object == null ? code.classesByHub.get(bits) : object.getClass()).getName());
            message.append(subject.get(2 * index + 3));
        }
        return (Throwable) Linking.method(Action.CONSTRUCT, type, "<init>", "(Ljava/lang/String;)V", 1)
                .invoke(message.isEmpty() ? null : message.toString());
    }
}
