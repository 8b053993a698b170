package jdk.internal.org.objectweb.asm;

public abstract class MethodVisitor {
    public MethodVisitor(int api, MethodVisitor next) {}

    public native void visitCode();

    public native void visitVarInsn(int opcode, int variable);

    public native void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface);
}
