package graal_py.groups;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A shape is the size of a range and that of its groups. It follows the same rules as {@code launch/ranges.py}. */
public final class Shape {
    private static final int MAX_RANK = 3;
    private static final int MOST_BY_DEFAULT = 256;

    private final int rank;
    private final boolean isGrouped;
    /** These have all three dimensions. */
    private final int[] size;
    private final int[] group;

    /** Takes null for a group that is left to the default. Throws IllegalArgumentException for unfit sizes. */
    public Shape(int[] sizes, int[] groupSizes) {
        rank = sizes.length;
        isGrouped = groupSizes != null;
        require(rank >= 1 && rank <= MAX_RANK, "a range has 1 to 3 dimensions, not " + rank);
        size = padded(sizes);
        require(size[0] >= 0 && size[1] >= 0 && size[2] >= 0 && (double) size[0] * size[1] * size[2] <= Integer.MAX_VALUE,
                "a range cannot have " + format(sizes) + " work-items");
        require(!isGrouped || groupSizes.length == rank, "a group must have as many dimensions as its range");
        group = isGrouped ? padded(groupSizes) : defaultGroup(size);
        for (int d = 0; d < rank && isGrouped; d++) {
            require(group[d] > 0 && size[d] % group[d] == 0,
                    "the group " + format(groupSizes) + " does not divide the range " + format(sizes));
        }
    }

    private static void require(boolean holds, String problem) {
        if (!holds) {
            throw new IllegalArgumentException(problem);
        }
    }

    private static int[] padded(int[] sizes) {
        int[] all = {1, 1, 1};
        System.arraycopy(sizes, 0, all, 0, sizes.length);
        return all;
    }

    /** Gives each dimension in turn the largest divisor of its size for which there is still room. */
    private static int[] defaultGroup(int[] size) {
        int[] group = new int[MAX_RANK];
        int room = MOST_BY_DEFAULT;
        for (int d = 0; d < MAX_RANK; d++) {
            group[d] = room;
            while (size[d] % group[d] != 0) {
                group[d]--;
            }
            room /= group[d];
        }
        return group;
    }

    public Shape withGroup(int[] groupSizes) {
        return new Shape(Arrays.copyOf(size, rank), groupSizes);
    }

    public int size(int dimension) {
        return size[dimension];
    }

    public int groupSize(int dimension) {
        return group[dimension];
    }

    /** Counts all the work-items. */
    public int count() {
        return size[0] * size[1] * size[2];
    }

    /** Counts the work-items of one group. */
    int volume() {
        return group[0] * group[1] * group[2];
    }

    /** Returns the flattened id of a work-item, from the flattened ids of its group and of its place there. */
    int flatten(int groupNumber, int place) {
        int id = 0;
        int stride = 1;
        for (int d = 0; d < rank; d++) {
            int groups = size[d] / group[d];
            id += (groupNumber % groups * group[d] + place % group[d]) * stride;
            groupNumber /= groups;
            place /= group[d];
            stride *= size[d];
        }
        return id;
    }

    /** Returns a list of the range's sizes and then, if a group was named, a list of the group's. */
    public List<List<Integer>> extents() {
        List<List<Integer>> extents = new ArrayList<>();
        for (int[] sizes : isGrouped ? List.of(size, group) : List.of(size)) {
            extents.add(Arrays.stream(sizes, 0, rank).boxed().toList());
        }
        return extents;
    }

    private static String format(int[] sizes) {
        return Arrays.toString(sizes).replaceAll("[\\[\\]]", "").replace(", ", "x");
    }

    @Override
    public String toString() {
        return format(Arrays.copyOf(size, rank)) + (isGrouped ? " in groups of " + format(Arrays.copyOf(group, rank)) : "");
    }
}
