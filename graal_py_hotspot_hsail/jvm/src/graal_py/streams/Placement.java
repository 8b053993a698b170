package graal_py.streams;

import graal_py.bridge.ClassFiles;
import java.util.Spliterator;

/** A placement decides where the jobs of one kind run: on the JVM, in place or on a copy. */
abstract class Placement {
    final Plan plan;
    final StreamSite site;
    /** A placement is replaced once a class that has been compiled is redefined. */
    final int epoch = ClassFiles.epoch();

    Placement(Plan plan, StreamSite site) {
        this.plan = plan;
        this.site = site;
    }

    /** Runs none, some or all of a job, and returns the source of what is left for the JDK's tasks. */
    abstract Spliterator<?> start(Job job, Spliterator<?> source);

    /** Returns the runner for one part of a job whose source {@link #start} made a {@link JobSpliterator}. */
    abstract Leaf newLeaf(Job job, Object sinks);
}
