package jdk.internal.org.objectweb.asm;

public abstract class ClassVisitor {
    public ClassVisitor(int api, ClassVisitor next) {}

    public native MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown);
}
