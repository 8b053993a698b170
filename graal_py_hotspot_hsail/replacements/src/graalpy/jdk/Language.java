// The native edge of java.lang and the packages below it.
package graalpy.jdk;

import graalpy.api.Substitute;
import graalpy.lang.Defaults;
import graalpy.lang.Text;
import graalpy.vm.Arrays;
import graalpy.vm.Objects;
import graalpy.vm.Types;
import java.lang.ref.ReferenceQueue;

final class Target_java_lang_Object {
    @Override
    public int hashCode() {
        return Objects.identityHash(this);
    }

    @Override
    protected Object clone() throws CloneNotSupportedException {
        return Objects.copyOf(this);
    }
}

final class Target_java_lang_System {
    static {}

    static native void setJavaLangAccess();

    static void arraycopy(Object source, int from, Object target, int to, int count) {
        Arrays.copy(source, from, target, to, count);
    }

    static int identityHashCode(Object object) {
        return object == null ? 0 : Objects.identityHash(object);
    }

    static String lineSeparator() {
        return Defaults.lineSeparator();
    }

    // Only the JDK may call the rest. It finds no switch set, and takes its defaults.

    static String getProperty(String key) {
        return null;
    }

    static String getProperty(String key, String otherwise) {
        return otherwise;
    }

    @SuppressWarnings("removal")
    static SecurityManager getSecurityManager() {
        return null;
    }
}

/** The JDK's message takes String.format, which every change of case would then have to carry. */
final class Target_java_lang_Character {
    static char[] toChars(int codePoint) {
        if (!Character.isValidCodePoint(codePoint)) {
            throw new IllegalArgumentException(notACodePoint(codePoint));
        }
        return Character.isBmpCodePoint(codePoint)
                ? new char[] {(char) codePoint}
                : new char[] {Character.highSurrogate(codePoint), Character.lowSurrogate(codePoint)};
    }

    private static String notACodePoint(int number) {
        Text message = new Text().append("Not a valid Unicode code point: 0x");
        for (int shift = 31 - Integer.numberOfLeadingZeros(number) & -4; shift >= 0; shift -= 4) {
            int digit = number >>> shift & 15;
            message.append((char) (digit < 10 ? '0' + digit : 'A' + digit - 10));
        }
        return message.finish();
    }
}

final class Target_java_lang_StringUTF16 {
    static boolean isBigEndian() {
        return false;
    }
}

final class Target_java_lang_Enum {
    /** A search, where the JDK would build a map in the class's mirror. */
    static Enum<?> valueOf(Class<?> type, String name) {
        Object[] constants = Types.mirror(type).getEnumConstantsShared();
        if (constants == null) {
            throw new IllegalArgumentException(type.getName() + " is not an enum class");
        }
        if (name == null) {
            throw new NullPointerException("Name is null");
        }
        for (Object constant : constants) {
            if (((Enum<?>) constant).name().equals(name)) {
                return (Enum<?>) constant;
            }
        }
        throw new IllegalArgumentException(
                "No enum constant " + type.getCanonicalName() + "." + name);
    }
}

/** The collector never clears a weak or soft reference, so none is ever queued. */
abstract class Target_java_lang_ref_Reference {
    Object referent;

    @Substitute
    Target_java_lang_ref_Reference(Object referent, ReferenceQueue<?> queue) {
        this.referent = referent;
    }

    void clear() {
        referent = null;
    }
}

final class Target_java_lang_reflect_Array {
    private static final int MAX_LENGTH = Integer.MAX_VALUE - 2;

    static int getLength(Object array) {
        if (!array.getClass().isArray()) {
            throw new IllegalArgumentException("Argument is not an array");
        }
        return Arrays.length(array);
    }

    static Object newArray(Target_java_lang_Class component, int length) {
        boolean isVoid = component.vmElementSize == 0;
        if (length < 0) {
            throw new NegativeArraySizeException("" + length);
        }
        if (isVoid) {
            throw new IllegalArgumentException();
        }
        if (length > MAX_LENGTH) {
            throw new OutOfMemoryError("Requested array size exceeds VM limit");
        }
        return Arrays.allocate(component.arrayClass(), length);
    }

    static Object multiNewArray(Target_java_lang_Class component, int[] lengths) {
        if (lengths.length == 0) {
            throw new IllegalArgumentException("Wrong number of dimensions");
        }
        for (int length : lengths) {
            if (length < 0) {
                throw new NegativeArraySizeException("" + length);
            }
        }
        return newArrays(component, lengths, 0);
    }

    private static Object newArrays(Target_java_lang_Class element, int[] lengths, int dimension) {
        Target_java_lang_Class component = element;
        for (int inner = dimension + 1; inner < lengths.length; inner++) {
            component = component.arrayClass();
        }
        Object array = newArray(component, lengths[dimension]);
        for (int index = 0; component != element && index < lengths[dimension]; index++) {
            ((Object[]) array)[index] = newArrays(element, lengths, dimension + 1);
        }
        return array;
    }
}
