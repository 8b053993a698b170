package graal_py.copying;

/** Has colour models make their tables, which they do at their first use and with code that no device has. */
final class ColorModels {
    private static final String PACKAGE = "java.awt.image.";

    private ColorModels() {}

    /** It goes by names, since the JVM may lack the module. */
    static boolean isLazy(Class<?> type) {
        return type.getName().equals(PACKAGE + "ComponentColorModel") || type.getName().equals(PACKAGE + "DirectColorModel");
    }

    static void prepare(Object model) {
        try {
            model.getClass().getMethod("getDataElements", int.class, Object.class).invoke(model, 0, null);
        } catch (ReflectiveOperationException e) {
            // A work-item that uses this model then throws or traps as well.
        }
    }
}
