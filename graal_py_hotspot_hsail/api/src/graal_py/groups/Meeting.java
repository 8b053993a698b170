package graal_py.groups;

import java.util.ArrayList;
import java.util.List;

/** A meeting is where work-items wait for one another: a group's barrier, or a wavefront's exchange of values. */
final class Meeting {
    /** The work-items that must come, which are those that have not thrown. */
    int expected;
    final List<WorkItem> present = new ArrayList<>();
    /** What each lane has brought. */
    long[] values = new long[WorkItem.LANES];

    private final String shortfall;

    /** Takes the format of the message for when too few come, with how many did and how many should have. */
    Meeting(int expected, String shortfall) {
        this.expected = expected;
        this.shortfall = shortfall;
    }

    boolean isComplete() {
        return !present.isEmpty() && present.size() == expected;
    }

    /** Ends the meeting and returns those who were there, each with the values or else with what went wrong. */
    List<WorkItem> adjourn() {
        List<WorkItem> leaving = new ArrayList<>(present);
        for (WorkItem item : leaving) {
            item.problem = isComplete() ? null : String.format(shortfall, present.size(), expected);
            item.received = values;
        }
        present.clear();
        values = new long[WorkItem.LANES];
        return leaving;
    }
}
