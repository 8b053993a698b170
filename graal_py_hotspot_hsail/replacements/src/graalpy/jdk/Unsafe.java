// Unsafe and VarHandles. Unsafe's single accesses are nodes: see graal_py.replacements.standard.
package graalpy.jdk;

import graalpy.api.Raw;
import graalpy.api.Substitute;
import graalpy.lang.Variable;
import graalpy.vm.Host;
import graalpy.vm.Layout;
import graalpy.vm.Memory;
import graalpy.vm.Types;
import java.lang.invoke.MethodHandles;
import java.nio.ByteOrder;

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

    /** The JDK asks for nothing but bytes, and each other type would bring its box's class. */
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
        Memory.move(source, from, target, to, size);
    }

    void copySwapMemory(Object source, long from, Object target, long to, long size, long unit) {
        Memory.moveSwapped(source, from, target, to, size, unit);
    }

    void setMemory(Object target, long from, long size, byte value) {
        Memory.fill(target, from, size, value);
    }
}

final class Target_jdk_internal_misc_ScopedMemoryAccess {
    static void registerNatives() {}
}

final class Target_java_lang_invoke_MethodHandles {
    static {}

    static MethodHandles.Lookup privateLookupIn(Class<?> type, MethodHandles.Lookup caller) {
        return (MethodHandles.Lookup) (Object) new Target_java_lang_invoke_MethodHandles$Lookup(type);
    }

    static Target_java_lang_invoke_VarHandle arrayElementVarHandle(Class<?> array) {
        return element(array, array.getComponentType(), kindOf(array.getComponentType()), false);
    }

    static Target_java_lang_invoke_VarHandle byteArrayViewVarHandle(Class<?> view, ByteOrder order) {
        Class<?> type = view.getComponentType();
        char kind = Character.toLowerCase(kindOf(type));
        return element(byte[].class, type, kind, order == ByteOrder.BIG_ENDIAN);
    }

    private static Variable element(Class<?> array, Class<?> type, char kind, boolean bigEndian) {
        int size = Types.mirror(type).vmElementSize;
        return new Variable(kind, 2, array, type, Layout.arrayBaseOffset(), size, false, bigEndian);
    }

    static char kindOf(Class<?> type) {
        if (!type.isPrimitive()) {
            return 'L';
        }
        String name = type.getName();
        return name.equals("long") ? 'J' : name.equals("boolean") ? 'Z' : (char) (name.charAt(0) - 32);
    }
}

final class Target_java_lang_invoke_MethodHandles$Lookup {
    Class<?> lookupClass;

    @Substitute
    Target_java_lang_invoke_MethodHandles$Lookup(Class<?> caller) {
        lookupClass = caller;
    }

    Target_java_lang_invoke_VarHandle findVarHandle(Class<?> holder, String name, Class<?> type)
            throws NoSuchFieldException {
        return find(holder, name, type, false);
    }

    Target_java_lang_invoke_VarHandle findStaticVarHandle(Class<?> holder, String name, Class<?> type)
            throws NoSuchFieldException {
        return find(holder, name, type, true);
    }

    private static Variable find(Class<?> holder, String name, Class<?> type, boolean isStatic)
            throws NoSuchFieldException {
        Host.Field field = Host.field(holder, name);
        if (field == null || field.type != type || field.isStatic != isStatic) {
            throw new NoSuchFieldException("no such field: " + holder.getName() + "." + name);
        }
        char kind = Target_java_lang_invoke_MethodHandles.kindOf(type);
        Class<?> base = isStatic ? field.holder : holder;
        return new Variable(kind, isStatic ? 0 : 1, base, type, field.offset, 0, field.isFinal, false);
    }
}
