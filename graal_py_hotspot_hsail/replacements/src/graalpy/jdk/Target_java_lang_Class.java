package graalpy.jdk;

import graalpy.vm.Host;
import graalpy.vm.Types;
import java.lang.reflect.Modifier;

/** The host fills in these fields when it makes a class's mirror. */
public final class Target_java_lang_Class {
    public String name;
    public Target_java_lang_Class componentType;
    Object[] enumConstants;

    public String vmSimpleName;
    public String vmCanonicalName;
    public int vmHub;
    public int vmFlags;
    public boolean vmPrimitive;
    /** The first letter of the descriptor, which is L for an array too. */
    public char vmKind;
    /** Whether the class is declared as {@code C implements Comparable<C>}. */
    public boolean vmSelfComparable;
    public Target_java_lang_Class vmSuperclass;
    /** The class itself, its superclasses and all its interfaces. */
    public Target_java_lang_Class[] vmSupertypes;
    /** Null unless some code names the array class. */
    public Target_java_lang_Class vmArrayClass;
    public int vmInstanceSize;
    /** The size of an element in an array of this type. */
    public int vmElementSize;

    static {}

    static Class<?> getPrimitiveClass(String name) {
        return Host.primitiveClass(name);
    }

    public String getName() {
        return name;
    }

    public String getSimpleName() {
        return vmSimpleName;
    }

    public String getCanonicalName() {
        return vmCanonicalName;
    }

    public Target_java_lang_Class getSuperclass() {
        return vmSuperclass;
    }

    public boolean isArray() {
        return componentType != null;
    }

    public boolean isPrimitive() {
        return vmPrimitive;
    }

    public boolean isInterface() {
        return (vmFlags & Modifier.INTERFACE) != 0;
    }

    public boolean isEnum() {
        return vmSuperclass == (Object) Enum.class;
    }

    public boolean isRecord() {
        return vmSuperclass == (Object) Record.class;
    }

    public boolean isInstance(Object object) {
        return object != null && Types.isSubtype(Types.of(object), this);
    }

    public boolean isAssignableFrom(Target_java_lang_Class other) {
        if (other == null) {
            throw new NullPointerException();
        }
        return Types.isSubtype(other, this);
    }

    public boolean desiredAssertionStatus() {
        return false;
    }

    /** Only the JDK may ask, and it then takes every class for one of its own. */
    public ClassLoader getClassLoader() {
        return null;
    }

    Object[] getEnumConstantsShared() {
        if (enumConstants == null && isEnum()) {
            return Host.enumConstants((Class<?>) (Object) this);
        }
        return enumConstants;
    }

    Target_java_lang_Class arrayClass() {
        return vmArrayClass != null
                ? vmArrayClass
                : Types.mirror(Host.arrayClass((Class<?>) (Object) this));
    }
}
