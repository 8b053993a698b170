package graal_py.rewriting;

/** Inserts a prologue into a class file, with the library that the running JDK has. */
public abstract class Rewriter {
    public static final String ASM_PACKAGE = "jdk.internal.org.objectweb.asm";
    private static final int FIRST_WITH_CLASS_FILE_API = 24;

    /** Whether the constructor has been found. */
    boolean isInserted;

    /** Tells whether the library is ASM, whose package the caller must first open to this one. */
    public static boolean usesAsm() {
        return Runtime.version().feature() < FIRST_WITH_CLASS_FILE_API;
    }

    public static byte[] insert(Prologue prologue, byte[] file) {
        Rewriter rewriter = usesAsm() ? new AsmRewriter() : new ClassFileRewriter();
        byte[] changed = rewriter.rewrite(prologue, file);
        if (!rewriter.isInserted) {
            throw new IllegalArgumentException("it has no constructor of ".concat(prologue.parameters()));
        }
        return changed;
    }

    abstract byte[] rewrite(Prologue prologue, byte[] file);
}
