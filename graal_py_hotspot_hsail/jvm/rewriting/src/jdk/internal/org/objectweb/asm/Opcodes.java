package jdk.internal.org.objectweb.asm;

public interface Opcodes {
    int ASM8 = 8 << 16;
    int ALOAD = 25;
    int ASTORE = 58;
    int INVOKESTATIC = 184;
}
