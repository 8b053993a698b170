// Runs the programs that it is given one after another, so that they share one start-up.
public class Several {
    public static void main(String[] names) throws ReflectiveOperationException {
        for (String name : names) {
            System.out.println("== " + name);
            Class.forName(name).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        }
    }
}
