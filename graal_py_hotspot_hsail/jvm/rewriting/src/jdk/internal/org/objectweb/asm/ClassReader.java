package jdk.internal.org.objectweb.asm;

public class ClassReader {
    public ClassReader(byte[] file) {}

    public native void accept(ClassVisitor visitor, int options);
}
