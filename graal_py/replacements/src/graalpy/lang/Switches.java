package graalpy.lang;

/** The tests of a pattern switch that take more than a bytecode or two. */
public final class Switches {
    private Switches() {}

    /** An int label matches a box of any integral type that has its value. */
    public static boolean matches(Object selector, int label) {
        if (selector instanceof Character character) {
            return character == label;
        }
        return selector instanceof Number number && number.intValue() == label;
    }
}
