// These replace Unsafe's natives. Its single accesses are nodes: see graal_py.replacements.standard.
package graalpy.jdk;

import graalpy.api.Raw;
import graalpy.vm.Host;
import graalpy.vm.Layout;
import graalpy.vm.MemoryBlocks;
import graalpy.vm.Types;

final class Target_jdk_internal_misc_UnsafeConstants {
    static final int ADDRESS_SIZE0;
    static final boolean BIG_ENDIAN;
    static final boolean UNALIGNED_ACCESS;

    static {
        ADDRESS_SIZE0 = 8;
        BIG_ENDIAN = false;
        UNALIGNED_ACCESS = false;
    }
}

final class Target_jdk_internal_misc_Unsafe {
    static void registerNatives() {}

    long objectFieldOffset1(Class<?> holder, String name) {
        return Host.field(holder, name).offset;
    }

    int arrayBaseOffset0(Class<?> array) {
        return Layout.arrayBaseOffset();
    }

    int arrayIndexScale0(Class<?> array) {
        return Types.mirror(array).componentType.vmElementSize;
    }

    /** Allocates an array. Only bytes get a case, since each other type would bring in its box. */
    Object allocateUninitializedArray(Class<?> component, int length) {
        return component == byte.class
                ? new byte[length]
                : Target_java_lang_reflect_Array.newArray(Types.mirror(component), length);
    }

    boolean compareAndSetInt(Object base, long offset, int expected, int value) {
        return Raw.compareAndExchange(base, offset, expected, value) == expected;
    }

    boolean compareAndSetLong(Object base, long offset, long expected, long value) {
        return Raw.compareAndExchange(base, offset, expected, value) == expected;
    }

    boolean compareAndSetReference(Object base, long offset, Object expected, Object value) {
        return Raw.compareAndExchange(base, offset, expected, value) == expected;
    }

    void copyMemory(Object source, long from, Object target, long to, long size) {
        MemoryBlocks.move(source, from, target, to, size);
    }

    void copySwapMemory(Object source, long from, Object target, long to, long size, long unit) {
        MemoryBlocks.moveSwapped(source, from, target, to, size, unit);
    }

    void setMemory(Object target, long from, long size, byte value) {
        MemoryBlocks.fill(target, from, size, value);
    }
}

final class Target_jdk_internal_misc_ScopedMemoryAccess {
    static void registerNatives() {}
}
