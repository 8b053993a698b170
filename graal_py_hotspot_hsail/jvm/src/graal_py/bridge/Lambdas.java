package graal_py.bridge;

import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import jdk.internal.access.SharedSecrets;
import jdk.internal.reflect.ConstantPool;

/** Describes the hidden classes of lambdas, which have no class file and another name on each run. */
public final class Lambdas {
    private static final String MARK = "$$Lambda";
    private static final String CAPTURE = "arg$";

    private static final ClassValue<Slot[]> CAPTURES = new ClassValue<>() {
        @Override
        protected Slot[] computeValue(Class<?> lambda) {
            List<Slot> captures = new ArrayList<>();
            for (Field field; (field = Memory.findField(lambda, CAPTURE + (captures.size() + 1))) != null; ) {
                captures.add(new Slot(field));
            }
            return captures.toArray(new Slot[0]);
        }
    };

    private Lambdas() {}

    public static boolean isLambda(Class<?> type) {
        return type.isHidden() && type.getName().contains(MARK) && type.isSynthetic();
    }

    /** Returns the fields in which a lambda keeps what it has captured, in order. */
    public static Slot[] captures(Class<?> lambda) {
        return CAPTURES.get(lambda);
    }

    /** Tells whether a lambda calls a method whose name contains a word, such as the method that it was written in. */
    public static boolean callsMethodNamed(Class<?> lambda, String word) {
        List<List<String>> called = new ArrayList<>();
        readPool(lambda, called, new ArrayList<>());
        for (List<String> method : called) {
            if (method.get(1).contains(word)) {
                return true;
            }
        }
        return false;
    }

    /** Returns the name of the class that made a lambda, given either of the lambda's names. */
    static String callerOf(String name) {
        int end = name.lastIndexOf(MARK);
        return end < 0 ? name : name.substring(0, end);
    }

    /** Returns a name that is the same on every run. Call sites that do the same share it. */
    static String stableName(Class<?> lambda) {
        return callerOf(lambda.getName()) + MARK + ":" + Integer.toHexString(describe(lambda).hashCode());
    }

    /**
     * Returns all that tells a lambda's call site from the others in its caller: the caller, the
     * interfaces, the captured types, the methods that it implements, and from its constant pool the
     * methods that it calls and the classes that it names.
     */
    static List<Object> describe(Class<?> lambda) {
        List<String> interfaces = new ArrayList<>();
        for (Class<?> implemented : lambda.getInterfaces()) {
            interfaces.add(implemented.getName());
        }
        StringBuilder captured = new StringBuilder();
        for (Slot capture : captures(lambda)) {
            captured.append(capture.type.descriptorString());
        }
        List<String> methods = new ArrayList<>();
        for (Method method : lambda.getDeclaredMethods()) {
            if (Modifier.isPublic(method.getModifiers())) {
                methods.add(method.getName() + descriptorOf(method));
            }
        }
        Collections.sort(methods);
        List<List<String>> called = new ArrayList<>();
        List<String> named = new ArrayList<>();
        readPool(lambda, called, named);
        return List.of(callerOf(lambda.getName()), interfaces, captured.toString(), methods, called, named);
    }

    private static void readPool(Class<?> lambda, List<List<String>> called, List<String> named) {
        Internals.open();
        ConstantPool pool = SharedSecrets.getJavaLangAccess().getConstantPool(lambda);
        try {
            for (int index = 1; index < pool.getSize(); index++) {
                ConstantPool.Tag tag = pool.getTagAt(index);
                if (tag == ConstantPool.Tag.METHODREF || tag == ConstantPool.Tag.INTERFACEMETHODREF) {
                    String[] method = pool.getMemberRefInfoAt(index);
                    if (!method[0].contains(MARK)) {
                        called.add(List.of(method));
                    }
                } else if (tag == ConstantPool.Tag.CLASS && pool.getClassAt(index) != lambda) {
                    named.add(pool.getClassAt(index).getName());
                }
            }
        } catch (IllegalArgumentException | LinkageError e) {
            called.clear(); // It calls through a method handle, and then matches no site.
        }
    }

    static String descriptorOf(Method method) {
        return MethodType.methodType(method.getReturnType(), method.getParameterTypes()).descriptorString();
    }
}
