package graal_py.rewriting;

/**
 * A prologue is the statement {@code result = owner.hook(references..., ints...)} at the start of the
 * constructor that has the given parameters. The numbers are those of local variables.
 */
public record Prologue(
        String parameters, String owner, String hook, String descriptor, int[] references, int[] ints, int result) {
    boolean returnsInt() {
        return descriptor.endsWith("I");
    }

    boolean belongsIn(String method, String type) {
        return method.equals("<init>") && type.equals("(".concat(parameters).concat(")V"));
    }
}
