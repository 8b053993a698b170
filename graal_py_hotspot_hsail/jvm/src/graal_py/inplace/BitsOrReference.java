package graal_py.inplace;

import graal_py.bridge.Memory;

/** A value is a reference or some bits, as a kernel holds it. Null and zero are the same value. */
record BitsOrReference(Object reference, long bits) {
    static final BitsOrReference NOTHING = new BitsOrReference(null, 0);

    /** Returns the value of a result, which is boxed if its type is primitive. */
    static BitsOrReference of(Class<?> type, Object result) {
        return type == void.class ? NOTHING : type.isPrimitive() ? new BitsOrReference(null, Memory.bitsOf(result)) : new BitsOrReference(result, 0);
    }

    /** Returns the value as an argument of some type, boxed if that is primitive. */
    Object as(Class<?> type) {
        return !type.isPrimitive() ? reference : switch (type.getName()) {
            case "boolean" -> (int) bits != 0;
            case "byte" -> (byte) bits;
            case "char" -> (char) bits;
            case "short" -> (short) bits;
            case "int" -> (int) bits;
            case "long" -> bits;
            case "float" -> Float.intBitsToFloat((int) bits);
            default -> (Object) Double.longBitsToDouble(bits);
        };
    }
}
