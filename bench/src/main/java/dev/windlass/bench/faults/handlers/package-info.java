/** The plug-in that the fault run's workers load. It uses nothing else of the benchmarks. */
@NullMarked
package dev.windlass.bench.faults.handlers;

import org.jspecify.annotations.NullMarked;
