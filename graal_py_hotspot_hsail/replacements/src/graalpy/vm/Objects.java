package graalpy.vm;

import graalpy.api.OutOfLine;
import graalpy.api.Raw;
import graalpy.jdk.Target_java_lang_Class;

/** The native methods of java.lang.Object. */
public final class Objects {
    private Objects() {}

    @OutOfLine
    public static int identityHash(Object object) {
        long mark = Raw.getLongVolatile(object, Layout.markOffset());
        if (mark >>> Layout.hashShift() == 0) {
            long serial = Raw.getAndAdd(Raw.heap(), Layout.hashCounter(), 1L) + 1;
            long known = Host.hashInJvm(object);
            long hash = known != 0 ? known : Math.max(serial * 0x9e3779b97f4a7c15L >>> 33, 1);
            Raw.compareAndExchange(object, Layout.markOffset(), mark, mark | hash << Layout.hashShift());
            mark = Raw.getLongVolatile(object, Layout.markOffset()); // The first work-item's.
        }
        return (int) (mark >>> Layout.hashShift());
    }

    public static Object copyOf(Object original) throws CloneNotSupportedException {
        if (Arrays.areAlikeInKernel(original, original)) {
            Object copy = Arrays.allocateLike(original);
            for (int index = 0; index < Arrays.length(original); index++) {
                Arrays.copyElement(original, index, copy, index);
            }
            return copy;
        }
        if (!(original instanceof Cloneable)) {
            throw new CloneNotSupportedException(Types.of(original).name);
        }
        return copyAny(original);
    }

    /** The copy is a new object, so it needs no dirty cards. */
    @OutOfLine
    private static Object copyAny(Object original) {
        Target_java_lang_Class type = Types.of(original);
        Object copy;
        long start;
        long size;
        if (type.componentType == null) {
            copy = Raw.allocate(type.vmHub, type.vmInstanceSize);
            start = Layout.headerSize();
            size = type.vmInstanceSize - start;
        } else {
            copy = Arrays.allocate(type, Arrays.length(original));
            start = Layout.arrayBaseOffset();
            size = (long) Arrays.length(original) * type.componentType.vmElementSize;
        }
        MemoryBlocks.move(original, start, copy, start, size);
        return copy;
    }
}
