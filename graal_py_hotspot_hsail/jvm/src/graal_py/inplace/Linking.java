package graal_py.inplace;

import static graal_py.bridge.Channel.list;
import static graal_py.bridge.Memory.UNSAFE;

import graal_py.bridge.Refusal;
import graal_py.inplace.Point.Action;
import java.lang.invoke.CallSite;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.util.List;

/** Links what a kernel's bytecode names, as the JVM would have. The compiler has checked the access already. */
final class Linking {
    /** The JDK's own lookup, which has access to everything. */
    static final Lookup TRUSTED = (Lookup) UNSAFE.getReference(Lookup.class, UNSAFE.objectFieldOffset(Lookup.class, "IMPL_LOOKUP"));

    private Linking() {}

    /** Returns a handle that takes {@code arity} arguments, among them the receiver if there is one. */
    static MethodHandle method(Action action, Class<?> holder, String name, String descriptor, int arity)
            throws ReflectiveOperationException {
        MethodType type = MethodType.fromMethodDescriptorString(descriptor, holder.getClassLoader());
        String bytecode = action == Action.CONSTRUCT ? "new"
                : action == Action.CALL_VIRTUAL ? "invokevirtual"
                : type.parameterCount() == arity ? "invokestatic" : "invokespecial";
        return handle(bytecode, holder, name, type).asFixedArity();
    }

    private static MethodHandle handle(String bytecode, Class<?> holder, String name, MethodType type)
            throws ReflectiveOperationException {
        return switch (bytecode) {
            case "new" -> TRUSTED.findConstructor(holder, type);
            case "invokestatic" -> TRUSTED.findStatic(holder, name, type);
            case "invokespecial" -> TRUSTED.findSpecial(holder, name, type, holder);
            default -> TRUSTED.findVirtual(holder, name, type);
        };
    }

    /** Returns a class for the lambdas that a kernel makes at a call site, in case one has to become a real object. */
    static Class<?> lambdaClass(Class<?> caller, String bootstrap, String name, String descriptor, List<Object> plain) {
        try {
            MethodType factory = MethodType.fromMethodDescriptorString(descriptor, caller.getClassLoader());
            Object[] arguments = new Object[plain.size()];
            for (int index = 0; index < arguments.length; index++) {
                arguments[index] = constant(list(plain.get(index)), caller.getClassLoader());
            }
            Lookup lookup = TRUSTED.in(caller);
            CallSite site = bootstrap.equals("metafactory")
                    ? LambdaMetafactory.metafactory(
                            lookup, name, factory, (MethodType) arguments[0], (MethodHandle) arguments[1], (MethodType) arguments[2])
                    : LambdaMetafactory.altMetafactory(lookup, name, factory, arguments);
            Object[] captures = new Object[factory.parameterCount()];
            for (int index = 0; index < captures.length; index++) {
                captures[index] = BitsOrReference.NOTHING.as(factory.parameterType(index));
            }
            return site.getTarget().invokeWithArguments(captures).getClass();
        } catch (VirtualMachineError e) {
            throw e;
        } catch (Throwable e) {
            throw new Refusal("the JVM cannot link a lambda in " + caller.getName() + ": " + e);
        }
    }

    private static Object constant(List<Object> plain, ClassLoader loader) throws ReflectiveOperationException {
        return switch ((String) plain.get(0)) {
            case "int" -> Slots.integer(plain.get(1));
            case "class" -> Class.forName((String) plain.get(1), false, loader);
            case "type" -> MethodType.fromMethodDescriptorString((String) plain.get(1), loader);
            default -> handle((String) plain.get(0), Class.forName((String) plain.get(1), false, loader), (String) plain.get(2),
                    MethodType.fromMethodDescriptorString((String) plain.get(3), loader));
        };
    }
}
