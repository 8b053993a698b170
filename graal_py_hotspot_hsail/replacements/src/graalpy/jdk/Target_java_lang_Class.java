package graalpy.jdk;

/** The host fills in these fields when it makes a class's mirror. */
public final class Target_java_lang_Class {
    public String name;
    public Target_java_lang_Class componentType;

    public String vmSimpleName;
    public int vmHub;
    public int vmFlags;
    public boolean vmPrimitive;
    public Target_java_lang_Class vmSuperclass;
    /** The class itself, its superclasses and all its interfaces. */
    public Target_java_lang_Class[] vmSupertypes;
    /** Null unless some code names the array class. */
    public Target_java_lang_Class vmArrayClass;
    public int vmInstanceSize;
    /** The size of an element in an array of this type. */
    public int vmElementSize;

    static {}

    public String getName() {
        return name;
    }

    public boolean desiredAssertionStatus() {
        return false;
    }
}
