package graalpy.vm;

import graalpy.api.Raw;
import graalpy.jdk.Target_java_lang_Class;

/** The type checks that have too many answers to be written out as comparisons. */
public final class Types {
    private Types() {}

    /** A hub of 0 stands for null, here and below. */
    static boolean isInstance(int hub, int typeHub) {
        return hub != 0 && isSubtype(mirror(hub), mirror(typeHub));
    }

    static boolean canStore(int arrayHub, int valueHub) {
        return valueHub == 0 || isSubtype(mirror(valueHub), mirror(arrayHub).componentType);
    }

    public static boolean isSubtype(Target_java_lang_Class type, Target_java_lang_Class wanted) {
        while (type.componentType != null && wanted.componentType != null) {
            type = type.componentType;
            wanted = wanted.componentType;
        }
        for (Target_java_lang_Class supertype : type.vmSupertypes) {
            if (supertype == wanted) {
                return true;
            }
        }
        return false;
    }

    public static Target_java_lang_Class of(Object object) {
        return mirror(Raw.hubOf(object));
    }

    /** The same class, with the fields that our patch gives it. */
    public static Target_java_lang_Class mirror(Class<?> type) {
        return (Target_java_lang_Class) (Object) type;
    }

    public static Target_java_lang_Class mirror(int hub) {
        return mirror(Raw.classOfHub(hub));
    }
}
