import scala.annotation.tailrec

/** The integral of x to the power of the work-item, from 0 to 1, by the midpoint rule. */
object Integrate {
  private def midpoint(steps: Int)(f: Double => Double): Double = {
    @tailrec def sum(i: Int, total: Double): Double =
      if (i == steps) total else sum(i + 1, total + f((i + 0.5) / steps))
    sum(0, 0) / steps
  }

  @tailrec private def power(x: Double, n: Int, product: Double = 1): Double =
    if (n == 0) product else power(x, n - 1, product * x)

  /** The kernel. Its last parameter is the work-item. */
  def run(areas: Array[Double], steps: Int, gid: Int): Unit =
    areas(gid) = midpoint(math.max(steps, 1))(x => power(x, gid))
}
