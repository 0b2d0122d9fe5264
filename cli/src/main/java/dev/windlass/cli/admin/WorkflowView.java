package dev.windlass.cli.admin;

import dev.windlass.cli.output.Details;
import dev.windlass.cli.output.Table;
import dev.windlass.cli.output.Terminal;
import dev.windlass.cli.output.Text;
import dev.windlass.flow.FlowInfo;
import dev.windlass.json.JsonText;
import dev.windlass.workflow.ChildCounts;
import dev.windlass.workflow.ChildInfo;
import dev.windlass.workflow.WorkflowInfo;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Prints flows, and the workflow state of jobs, as text. */
final class WorkflowView {
    private static final int MAX_VALUE_LENGTH = 48;

    private WorkflowView() {}

    static Table<ChildInfo> createChildTable() {
        return new Table<ChildInfo>()
                .text("ID", ChildInfo::id)
                .text("NAME", ChildInfo::name)
                .text("STATE", ChildInfo::state);
    }

    static void showFlow(FlowInfo flow, Terminal terminal) {
        new Details()
                .add("Id", flow.id())
                .add("Name", flow.name())
                .add("State", flow.state() + (flow.reason() == null ? "" : " (" + flow.reason() + ")"))
                .add("Created", flow.createdAt())
                .add("Finished", flow.finishedAt())
                .add("Error", flow.error())
                .print(terminal);
        Table<Map.Entry<String, FlowInfo.Node>> table = new Table<Map.Entry<String, FlowInfo.Node>>()
                .text("NODE", Map.Entry::getKey)
                .text(
                        "STATE",
                        node -> node.getValue().state() + (node.getValue().open() ? " (open)" : ""))
                .text("AFTER", node -> String.join(",", node.getValue().after()));
        addCountColumns(table, node -> node.getValue().counts())
                .text("RESULT", node -> abbreviate(node.getValue().result()))
                .printBelow(terminal, List.copyOf(flow.nodes().entrySet()));
    }

    /** Prints nothing for a job that has no workflow state. */
    static void showWorkflow(WorkflowInfo workflow, Terminal terminal) {
        new Table<WorkflowInfo.Wait>()
                .text("WAITS FOR", WorkflowInfo.Wait::kind)
                .text("NAME", WorkflowInfo.Wait::name)
                .text("UNTIL", WorkflowInfo.Wait::until)
                .printBelow(terminal, workflow.waits());
        Table<WorkflowInfo.Children> children = new Table<WorkflowInfo.Children>()
                .text("CHILDREN", WorkflowInfo.Children::name)
                .text("QUEUE", WorkflowInfo.Children::queue);
        addCountColumns(children, WorkflowInfo.Children::counts).printBelow(terminal, workflow.children());
        new Table<WorkflowInfo.ReceivedSignal>()
                .text("SIGNAL", WorkflowInfo.ReceivedSignal::name)
                .text("RECEIVED", WorkflowInfo.ReceivedSignal::receivedAt)
                .text("VALUE", signal -> abbreviate(signal.value()))
                .printBelow(terminal, workflow.signals());
        new Table<WorkflowInfo.Compensation>()
                .text("COMPENSATION", WorkflowInfo.Compensation::name)
                .text("STATE", WorkflowInfo.Compensation::state)
                .text("QUEUE", WorkflowInfo.Compensation::queue)
                .text("JOB", WorkflowInfo.Compensation::jobId)
                .printBelow(terminal, workflow.compensations());
    }

    private static <T> Table<T> addCountColumns(Table<T> table, Function<T, ChildCounts> counts) {
        return table.number("JOBS", counts.andThen(ChildCounts::total)::apply)
                .number("SUCCEEDED", counts.andThen(ChildCounts::succeeded)::apply)
                .number("DEAD", counts.andThen(ChildCounts::dead)::apply)
                .number("CANCELLED", counts.andThen(ChildCounts::cancelled)::apply);
    }

    private static @Nullable String abbreviate(@Nullable JsonText value) {
        return value == null ? null : Text.brief(value.text(), MAX_VALUE_LENGTH);
    }
}
