package graal_py.bridge;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;

/** Prints our messages on the process's standard error, whatever the program makes of System.err. */
public final class Messages {
    public static final String PREFIX = "graal-py: ";
    public static final PrintStream ERR = open();

    private Messages() {}

    private static PrintStream open() {
        try {
            return new PrintStream(new FileOutputStream(FileDescriptor.err), true);
        } catch (SecurityException e) {
            return System.err;
        }
    }

    public static void say(String message) {
        ERR.println(PREFIX + message);
    }
}
