// Dates, times and durations from java.time.
package jtests.jdk;

import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import jtests.support.ArgumentsTester;

public class CalendarDatesTest extends ArgumentsTester {
    private static final int RANGE = 12;

    public static void run(long[] out, int gid) {
        LocalDate date = LocalDate.of(1999 + gid, 1 + gid, 28).plusDays(40L * gid).minusMonths(3);
        out[6 * gid] = date.toEpochDay() * 10 + date.getDayOfWeek().getValue();
        out[6 * gid + 1] = ChronoUnit.WEEKS.between(LocalDate.EPOCH, date);
        out[6 * gid + 2] = Period.between(LocalDate.of(1980, 2, 29), date).toString().hashCode();
        LocalDateTime moment = date.atTime(23, 30).plus(Duration.ofMinutes(47L * gid));
        out[6 * gid + 3] = moment.toString().hashCode();
        out[6 * gid + 4] = moment.toEpochSecond(ZoneOffset.UTC);
        out[6 * gid + 5] = LocalDate.of(2023, 2, 20 + gid).getDayOfYear();
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[6 * RANGE]});
    }
}
