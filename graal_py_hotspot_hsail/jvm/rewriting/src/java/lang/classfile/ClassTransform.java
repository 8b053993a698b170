package java.lang.classfile;

import java.util.function.Predicate;

public interface ClassTransform {
    static ClassTransform transformingMethodBodies(Predicate<MethodModel> filter, CodeTransform transform) {
        return null;
    }
}
