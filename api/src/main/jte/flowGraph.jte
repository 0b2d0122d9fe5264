@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.FlowGraph
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.api.dashboard.PageUrl
@import dev.windlass.api.dashboard.WorkflowView
@import dev.windlass.flow.FlowInfo
@import dev.windlass.flow.NodeState
@param PageRequest page
@param WorkflowView workflow
@param boolean canSignal
!{var flow = workflow.flow(); var graph = WorkflowView.layOutGraph(flow);}
<section class="card">
  <h2>Flow <bdi>${flow.name()}</bdi> <span class="muted">${flow.nodes().values().stream().filter(node -> node.state() == NodeState.SUCCEEDED).count()} of ${formatCount(flow.nodes().size(), "node")} succeeded</span></h2>
  <div class="scroll graph" tabindex="0">
    <svg width="${graph.width()}" height="${graph.height()}">
      @for(var edge : graph.edges())<path class="${flow.nodes().get(edge.source()).state().toString()}" d="${edge.path()}"/>@endfor
      @for(var box : graph.boxes())
        !{var node = flow.nodes().get(box.name()); var counts = node.counts(); boolean isBatch = node.kind() == FlowInfo.Kind.BATCH;}
        !{PageUrl target = node.jobId() != null ? PageUrl.of("/jobs/" + node.jobId()) : isBatch && counts.total() > 0 ? workflow.getChildrenUrl(box.name()) : canSignal && node.state() == NodeState.WAITING ? workflow.getSignalUrl(node.signal()) : null;}
        <foreignObject x="${box.x()}" y="${box.y()}" width="${FlowGraph.BOX_WIDTH}" height="${FlowGraph.BOX_HEIGHT}">
          <a class="node ${node.state().toString()}" href="${target == null ? null : page.href(target)}" title="${box.name()}: ${WorkflowView.describeNode(node)}${node.after().isEmpty() ? "" : ", after " + String.join(", ", node.after())}">
            <strong class="line">${box.name()}</strong>
            <span><small class="line">${WorkflowView.describeNode(node)}</small> @template.badge(node.state())</span>
            @if(isBatch)@template.childBar(counts)@endif
          </a>
        </foreignObject>
      @endfor
    </svg>
  </div>
</section>
