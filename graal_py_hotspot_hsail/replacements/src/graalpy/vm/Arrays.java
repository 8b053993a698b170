package graalpy.vm;

import graalpy.api.OutOfLine;
import graalpy.api.Raw;
import graalpy.jdk.Target_java_lang_Class;

/** Making and copying arrays whose type may be known only at run time. */
public final class Arrays {
    private Arrays() {}

    /** System.arraycopy. */
    public static void copy(Object source, int from, Object target, int to, int count) {
        if (!areAlikeInKernel(source, target)) {
            copyAny(source, from, target, to, count);
            return;
        }
        // By index and in line, so that a kernel's arguments need not move into the heap.
        if (source == null | target == null) {
            throw new NullPointerException();
        }
        checkRange(Raw.hubOf(source), length(source), from, length(target), to, count);
        for (int done = 0; done < count; done++) {
            int index = from < to ? count - 1 - done : done;
            copyElement(source, from + index, target, to + index);
        }
    }

    @OutOfLine
    private static void copyAny(Object source, int from, Object target, int to, int count) {
        if (source == null | target == null) {
            throw new NullPointerException();
        }
        Target_java_lang_Class held = Types.of(source).componentType;
        Target_java_lang_Class wanted = Types.of(target).componentType;
        if (held == null | wanted == null
                || held != wanted & (held.vmPrimitive | wanted.vmPrimitive)) {
            throw mismatch(Types.of(source), Types.of(target));
        }
        checkRange(Raw.hubOf(source), length(source), from, length(target), to, count);
        long size = held.vmElementSize;
        long start = Layout.arrayBaseOffset() + from * size;
        long destination = Layout.arrayBaseOffset() + to * size;
        if (held.vmPrimitive) {
            MemoryBlocks.move(source, start, target, destination, count * size);
            return;
        }
        boolean allFit = held == wanted || Types.isSubtype(held, wanted);
        for (int done = 0; done < count; done++) {
            long at = size * (source == target & from < to ? count - 1 - done : done);
            Object element = Raw.getReference(source, start + at);
            if (!allFit && element != null && !Types.isSubtype(Types.of(element), wanted)) {
                throw elementMismatch(held, wanted);
            }
            Raw.putReference(target, destination + at, element);
        }
    }

    private static void checkRange(int hub, int held, int from, int room, int to, int count) {
        if ((from | to | count) < 0 | count > held - from | count > room - to) {
            throw outOfRange(Types.mirror(hub).componentType, held, from, room, to, count);
        }
    }

    /** The messages here and below are HotSpot's. */
    @OutOfLine
    private static RuntimeException outOfRange(
            Target_java_lang_Class element, int held, int from, int room, int to, int count) {
        boolean inSource = from < 0 || to >= 0 && count > held - from;
        long index = inSource ? from : to;
        if (index >= 0 && count < 0) {
            return new ArrayIndexOutOfBoundsException(
                    "arraycopy: length " + count + " is negative");
        }
        return new ArrayIndexOutOfBoundsException(
                "arraycopy: " + (index < 0 ? "" : "last ") + side(inSource) + " index "
                        + (index < 0 ? index : index + count) + " out of bounds for "
                        + nameOf(element) + "[" + (inSource ? held : room) + "]");
    }

    @OutOfLine
    private static RuntimeException mismatch(
            Target_java_lang_Class source, Target_java_lang_Class target) {
        if (source.componentType != null && target.componentType != null) {
            return cannotCopy(nameOf(source.componentType), nameOf(target.componentType));
        }
        boolean inSource = source.componentType == null;
        String name = inSource ? source.name : target.name;
        return new ArrayStoreException(
                "arraycopy: " + side(inSource) + " type " + name + " is not an array");
    }

    @OutOfLine
    private static RuntimeException elementMismatch(
            Target_java_lang_Class held, Target_java_lang_Class wanted) {
        if (!Types.isSubtype(wanted, held)) {
            return cannotCopy(held.name, wanted.name);
        }
        return new ArrayStoreException(
                "arraycopy: element type mismatch: can not cast one of the elements of " + held.name
                        + "[] to the type of the destination array, " + wanted.name);
    }

    @OutOfLine
    private static RuntimeException cannotCopy(String held, String wanted) {
        return new ArrayStoreException(
                "arraycopy: type mismatch: can not copy " + held + "[] into " + wanted + "[]");
    }

    private static String side(boolean isSource) {
        return isSource ? "source" : "destination";
    }

    private static String nameOf(Target_java_lang_Class element) {
        return element.vmPrimitive ? element.name : "object array";
    }

    /** Array.newInstance, after its checks. */
    @OutOfLine
    public static Object allocate(Target_java_lang_Class type, int length) {
        long end = Layout.arrayBaseOffset() + (long) length * type.componentType.vmElementSize;
        Object array = Raw.allocate(
                type.vmHub, end + Layout.objectAlignment() - 1 & -Layout.objectAlignment());
        Raw.putInt(array, Layout.arrayLengthOffset(), length);
        return array;
    }

    public static native int length(Object array);

    /** Whether this is inlined in a kernel, and both are known as one type of primitive array. */
    static native boolean areAlikeInKernel(Object first, Object second);

    /** For arrays that are alike, as is the next method. */
    static native void copyElement(Object source, int from, Object target, int to);

    static native Object allocateLike(Object array);
}
