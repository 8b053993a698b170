package jdk.internal.org.objectweb.asm;

public interface Opcodes {
    int ASM8 = 8 << 16;
    int ILOAD = 21;
    int ALOAD = 25;
    int ISTORE = 54;
    int ASTORE = 58;
    int INVOKESTATIC = 184;
}
