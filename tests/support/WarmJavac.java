import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import javax.tools.ToolProvider;

/** Runs javac for each line of its input, whose arguments are separated by tabs, and prints the status. */
class WarmJavac {
    public static void main(String[] unused) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            System.out.println(ToolProvider.getSystemJavaCompiler().run(null, System.err, System.err, line.split("\t")));
        }
    }
}
