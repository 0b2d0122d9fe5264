<%-- A progress bar with one segment for each state in which children have ended. --%>
@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.workflow.ChildCounts
@param ChildCounts counts
!{long ended = counts.total() - counts.unfinished();}
<svg class="bar" viewBox="0 0 ${Math.max(1, counts.total())} 1" preserveAspectRatio="none" role="img" aria-label="${formatNumber(ended)} of ${formatNumber(counts.total())} have ended">
  <rect class="succeeded" height="1" width="${counts.succeeded()}"/>
  <rect class="dead" height="1" x="${counts.succeeded()}" width="${counts.dead()}"/>
  <rect class="cancelled" height="1" x="${counts.succeeded() + counts.dead()}" width="${counts.cancelled()}"/>
</svg>
