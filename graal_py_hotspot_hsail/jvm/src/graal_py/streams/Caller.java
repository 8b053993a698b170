package graal_py.streams;

/** A caller is the frame of the program's that has started a job, and the JDK's method that it called. */
record Caller(StackTraceElement frame, String operation) {
    /** Returns the caller of the job that this thread is starting, or null if the JDK runs it for itself. */
    static Caller find() {
        String operation = "";
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            String module = frame.getModuleName();
            boolean isOfJdk = module != null && (module.startsWith("java.") || module.startsWith("jdk."));
            if (isOfJdk) {
                operation = frame.getClassName().startsWith("java.util.") ? frame.getMethodName() : operation;
            } else if (!frame.getClassName().startsWith("graal_py.streams.") && !frame.getClassName().equals("graal_py.api.Range")) {
                return new Caller(frame, operation);
            }
        }
        return null;
    }

    /** Returns the call site as the report names it. */
    String name() {
        return frame.getFileName() != null && frame.getLineNumber() > 0
                ? frame.getFileName() + ":" + frame.getLineNumber()
                : frame.getClassName() + "." + frame.getMethodName();
    }
}
