package graal_py.rewriting;

import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.ClassVisitor;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

/** Rewrites with the copy of ASM that JDKs have up to 23. */
final class AsmRewriter extends Rewriter {
    @Override
    byte[] rewrite(Prologue prologue, byte[] file) {
        ClassReader reader = new ClassReader(file);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(new ClassVisitor(Opcodes.ASM8, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
                MethodVisitor method = super.visitMethod(access, name, type, signature, thrown);
                return prologue.belongsIn(name, type) ? inserter(prologue, method) : method;
            }
        }, 0);
        return writer.toByteArray();
    }

    private MethodVisitor inserter(Prologue prologue, MethodVisitor method) {
        return new MethodVisitor(Opcodes.ASM8, method) {
            @Override
            public void visitCode() {
                super.visitCode();
                for (int variable : prologue.references()) {
                    visitVarInsn(Opcodes.ALOAD, variable);
                }
                for (int variable : prologue.ints()) {
                    visitVarInsn(Opcodes.ILOAD, variable);
                }
                visitMethodInsn(Opcodes.INVOKESTATIC, prologue.owner(), prologue.hook(), prologue.descriptor(), false);
                visitVarInsn(prologue.returnsInt() ? Opcodes.ISTORE : Opcodes.ASTORE, prologue.result());
                isInserted = true;
            }
        };
    }
}
