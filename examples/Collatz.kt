/** The longest Collatz sequence among each work-item's hundred starting values. */
object Collatz {
    private data class Best(val start: Int, val steps: Int)

    private fun steps(start: Int): Int {
        var n = start.toLong()
        var count = 0
        while (n != 1L) {
            n = if (n % 2 == 0L) n / 2 else 3 * n + 1
            count++
        }
        return count
    }

    /** The kernel. Its last parameter is the work-item. */
    @JvmStatic
    fun run(starts: IntArray, lengths: IntArray, gid: Int) {
        var best = Best(0, -1)
        for (start in 100 * gid + 1..100 * gid + 100) {
            best = maxOf(best, Best(start, steps(start)), compareBy { it.steps })
        }
        starts[gid] = best.start
        lengths[gid] = best.steps
    }
}
