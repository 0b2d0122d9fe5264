package dev.windlass.internal.payload;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.ReturnInstruction;

/** Detects a constructor or accessor that a record declares itself, which reflection cannot tell from a generated one. */
final class RecordBytecode {
    private RecordBytecode() {}

    /** Whether the canonical constructor and the accessors only copy values. False if the class file is unavailable. */
    static boolean storesComponentsUnchanged(Class<?> type) {
        try (InputStream classFile =
                type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            return classFile != null
                    && ClassFile.of().parse(classFile.readAllBytes()).methods().stream()
                            .filter(method -> isConstructorOrAccessor(type, method))
                            .allMatch(RecordBytecode::onlyCopiesValues);
        } catch (IOException | IllegalArgumentException _) {
            return false;
        }
    }

    private static boolean isConstructorOrAccessor(Class<?> type, MethodModel method) {
        String name = method.methodName().stringValue();
        int parameterCount = method.methodTypeSymbol().parameterCount();
        return name.equals("<init>")
                ? parameterCount == type.getRecordComponents().length
                : parameterCount == 0
                        && RecordComponents.findComponent(type, name).isPresent();
    }

    private static boolean onlyCopiesValues(MethodModel method) {
        return method.code().orElseThrow().elementStream().allMatch(element -> switch (element) {
            case LoadInstruction _, ReturnInstruction _ -> true;
            case FieldInstruction field ->
                method.methodName().equalsString("<init>")
                        || field.name().equalsString(method.methodName().stringValue());
            case InvokeInstruction call -> call.owner().asInternalName().equals("java/lang/Record");
            default -> !(element instanceof Instruction);
        });
    }
}
