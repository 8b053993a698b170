// These are the ways to get a VarHandle. Nothing else of java.lang.invoke is provided.
package graalpy.jdk;

import graalpy.api.Substitute;
import graalpy.lang.Variable;
import graalpy.vm.Host;
import graalpy.vm.Layout;
import graalpy.vm.Types;
import java.nio.ByteOrder;

final class Target_java_lang_invoke_MethodHandles {
    static {}

    static Target_java_lang_invoke_MethodHandles$Lookup privateLookupIn(
            Class<?> type, Target_java_lang_invoke_MethodHandles$Lookup caller) {
        return new Target_java_lang_invoke_MethodHandles$Lookup(type);
    }

    static Target_java_lang_invoke_VarHandle arrayElementVarHandle(Class<?> array) {
        return VarHandles.element(array, array.getComponentType(), null);
    }

    static Target_java_lang_invoke_VarHandle byteArrayViewVarHandle(Class<?> as, ByteOrder order) {
        return VarHandles.element(byte[].class, as.getComponentType(), order);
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
        return VarHandles.field(holder, name, type, false);
    }

    Target_java_lang_invoke_VarHandle findStaticVarHandle(
            Class<?> holder, String name, Class<?> type) throws NoSuchFieldException {
        return VarHandles.field(holder, name, type, true);
    }
}

final class VarHandles {
    private VarHandles() {}

    /** Returns a handle for an array's elements, or with a byte order for a view of a byte array. */
    static Variable element(Class<?> array, Class<?> type, ByteOrder order) {
        char kind = order == null ? kindOf(type) : (char) (kindOf(type) - 'A' + 'a');
        int size = Types.mirror(type).vmElementSize;
        boolean bigEndian = order != null && order == ByteOrder.BIG_ENDIAN;
        return new Variable(kind, 2, array, type, Layout.arrayBaseOffset(), size, false, bigEndian);
    }

    static Variable field(Class<?> holder, String name, Class<?> type, boolean isStatic)
            throws NoSuchFieldException {
        Host.Field field = Host.field(holder, name);
        if (field == null || field.type != type || field.isStatic != isStatic) {
            throw new NoSuchFieldException("no such field: " + holder.getName() + "." + name);
        }
        Class<?> base = isStatic ? field.holder : holder;
        return new Variable(
                kindOf(type), isStatic ? 0 : 1, base, type, field.offset, 0, field.isFinal, false);
    }

    private static char kindOf(Class<?> type) {
        return Types.mirror(type).vmKind;
    }
}
