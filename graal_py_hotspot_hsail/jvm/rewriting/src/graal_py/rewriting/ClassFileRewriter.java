package graal_py.rewriting;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileBuilder;
import java.lang.classfile.ClassFileElement;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.function.Predicate;

/** Rewrites with java.lang.classfile, which JDKs have from 24. */
final class ClassFileRewriter extends Rewriter {
    @Override
    byte[] rewrite(Prologue prologue, byte[] file) {
        Predicate<MethodModel> isConstructor = new Predicate<>() {
            @Override
            public boolean test(MethodModel method) {
                return prologue.belongsIn(method.methodName().stringValue(), method.methodType().stringValue());
            }
        };
        ClassFile library = ClassFile.of();
        return library.transformClass(
                library.parse(file), ClassTransform.transformingMethodBodies(isConstructor, inserter(prologue)));
    }

    private CodeTransform inserter(Prologue prologue) {
        return new CodeTransform() {
            @Override
            public void atStart(ClassFileBuilder builder) {
                CodeBuilder code = (CodeBuilder) builder;
                for (int variable : prologue.references()) {
                    code.aload(variable);
                }
                for (int variable : prologue.ints()) {
                    code.iload(variable);
                }
                ClassDesc owner = ClassDesc.of(prologue.owner().replace('/', '.'));
                code.invokestatic(owner, prologue.hook(), MethodTypeDesc.ofDescriptor(prologue.descriptor()));
                if (prologue.returnsInt()) {
                    code.istore(prologue.result());
                } else {
                    code.astore(prologue.result());
                }
                isInserted = true;
            }

            @Override
            public void accept(ClassFileBuilder code, ClassFileElement element) {
                code.with(element);
            }
        };
    }
}
