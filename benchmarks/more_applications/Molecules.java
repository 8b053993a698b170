// quick: 3 2
// cpu: 16 140
// gpu: 34 30
import java.util.ArrayList;
import java.util.List;

/** Atoms in a periodic box, as mutable objects that all pull on one another. */
public class Molecules {
    static final class Atom {
        double x, y, z, vx, vy, vz;

        void accelerate(List<Atom> atoms, double box) {
            double fx = 0, fy = 0, fz = 0;
            for (Atom other : atoms) {
                double dx = nearest(x - other.x, box), dy = nearest(y - other.y, box), dz = nearest(z - other.z, box);
                double squared = dx * dx + dy * dy + dz * dz;
                if (other != this && squared < 16) {
                    double sixth = 1 / (squared * squared * squared), force = 24 * sixth * (2 * sixth - 1) / squared;
                    fx += force * dx;
                    fy += force * dy;
                    fz += force * dz;
                }
            }
            vx += STEP * fx;
            vy += STEP * fy;
            vz += STEP * fz;
        }
    }

    static final double STEP = 0.002, SPACING = 1.15;

    static double nearest(double distance, double box) {
        return distance - box * Math.rint(distance / box);
    }

    public static void main(String[] args) {
        int side = Integer.parseInt(args[0]);
        List<Atom> atoms = new ArrayList<>();
        for (int i = 0; i < side * side * side; i++) {
            Atom atom = new Atom();
            atom.x = SPACING * (i % side) + i % 7 * 0.01;
            atom.y = SPACING * (i / side % side) + i % 5 * 0.01;
            atom.z = SPACING * (i / side / side);
            atoms.add(atom);
        }
        for (int step = 0; step < Integer.parseInt(args[1]); step++) {
            atoms.parallelStream().forEach(atom -> atom.accelerate(atoms, SPACING * side));
            for (Atom atom : atoms) {
                atom.x += STEP * atom.vx;
                atom.y += STEP * atom.vy;
                atom.z += STEP * atom.vz;
            }
        }
        System.out.println(atoms.stream().mapToDouble(atom -> atom.vx * atom.vx + atom.vy * atom.vy + atom.vz * atom.vz).sum());
    }
}
