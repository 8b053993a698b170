package graal_py.inplace;

import static graal_py.bridge.Memory.UNSAFE;

import graal_py.bridge.Memory;
import java.lang.invoke.VarHandle;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Describes the JDK's VarHandles as the compiler's own class {@code graalpy.lang.Variable}. */
final class Variables {
    private Variables() {}

    /** Returns the values of that class's fields, or none if the handle is not to a field, an element or a view. */
    static Map<String, Object> describe(VarHandle handle) {
        String name = handle.getClass().getName();
        boolean isView = name.startsWith("java.lang.invoke.VarHandleByteArrayAs") && name.endsWith("$ArrayHandle");
        boolean isElement = isView || name.endsWith("s$Array");
        boolean isStatic = name.contains("$FieldStatic");
        Map<String, Object> fields = new LinkedHashMap<>();
        if (handle.hasInvokeExactBehavior() || !(isElement || isStatic || name.contains("$FieldInstance"))) {
            return fields;
        }
        Class<?> type = handle.varType();
        List<Class<?>> coordinates = handle.coordinateTypes();
        char kind = type.isPrimitive() ? type.descriptorString().charAt(0) : 'L';
        fields.put("kind", (int) (isView ? Character.toLowerCase(kind) : kind));
        fields.put("coordinates", coordinates.size());
        fields.put("holder", isStatic ? field(handle, "base") : coordinates.get(0));
        fields.put("type", type);
        fields.put("offset", isElement ? Memory.elementsOffset(coordinates.get(0)) : field(handle, "fieldOffset"));
        fields.put("size", UNSAFE.arrayIndexScale(type.arrayType()));
        fields.put("readOnly", name.endsWith("ReadOnly"));
        fields.put("bigEndian", isView && (Boolean) field(handle, "be"));
        return fields;
    }

    private static Object field(VarHandle handle, String name) {
        return Memory.read(handle, Memory.findField(handle.getClass(), name));
    }
}
