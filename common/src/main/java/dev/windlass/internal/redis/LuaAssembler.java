package dev.windlass.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.windlass.internal.util.Ids;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Joins a script and the modules that it can {@code require} into the one chunk that Redis accepts. Each module
 * runs at its first {@code require}, so a call defines only the modules that it uses.
 */
final class LuaAssembler {
    private static final Pattern REQUIRE = Pattern.compile("\\brequire\\('(\\w+)'\\)");
    private static final Pattern MODULE_FUNCTION = Pattern.compile("(?m)^function (\\w+)\\.(\\w+)\\(");
    private static final Pattern COMMENT_LINE = Pattern.compile("(?m)^ *--.*$");
    private static final Pattern CONSTANT = Pattern.compile(
            "\\b(?:KEY\\.(\\w+)|ALL_QUEUE_KEYS|BATCH_SIZE|SLOW_BATCH_SIZE|ID_LENGTH|NEVER|FORMAT(?! '))\\b");
    private static final Pattern ERROR_LINE = Pattern.compile("@?user_script:(\\d+)");

    /** Later than any due time. */
    private static final long NEVER = 0xffff_ffff_ffffL;

    /** A module is a branch of one function, so a module that a call does not use costs it no closure. */
    private static final String LOADER_START = """
            local modules
            local function instantiate(index)
            """;

    private static final String LOADER_END = """
            end
            modules = setmetatable({%s}, {__index = function(_, index)
              local module = instantiate(index)
              modules[index] = module
              return module
            end})
            """;

    /** An assembled chunk, without the shebang that is its line 1. */
    record Chunk(String text, NavigableMap<Integer, String> fileByFirstLine) {
        /** Replaces each line number of the chunk in an error from Redis with a file and its line. */
        String locateError(String error) {
            return ERROR_LINE.matcher(error).replaceAll(match -> {
                int line = Integer.parseInt(match.group(1));
                Map.Entry<Integer, String> file = fileByFirstLine.floorEntry(line);
                return file == null ? match.group() : file.getValue() + ":" + (line - file.getKey() + 1);
            });
        }
    }

    private final Map<String, String> generatedModules;
    private final List<String> moduleNames = new ArrayList<>();
    private final NavigableMap<Integer, String> fileByFirstLine = new TreeMap<>();
    private final StringBuilder text = new StringBuilder();
    private int nextLine = 2;

    private LuaAssembler(Map<String, String> generatedModules) {
        this.generatedModules = generatedModules;
    }

    /** {@code generatedModules} has, by name, the source of the modules that Java defines; the others are in {@code lib}. */
    static Chunk assemble(String scriptName, Map<String, String> generatedModules) {
        LuaAssembler assembler = new LuaAssembler(generatedModules);
        String script = readSource(scriptName);
        assembler.append(LOADER_START);
        assembler.addRequiredModules(script);
        assembler.append(LOADER_END.formatted("nil,".repeat(assembler.moduleNames.size())));
        assembler.appendFile(scriptName, script);
        return new Chunk(assembler.text.toString(), assembler.fileByFirstLine);
    }

    private void addRequiredModules(String source) {
        for (MatchResult required : REQUIRE.matcher(source).results().toList()) {
            String name = required.group(1);
            if (!moduleNames.contains(name)) {
                moduleNames.add(name);
                String module =
                        generatedModules.containsKey(name) ? generatedModules.get(name) : readSource("lib/" + name);
                addRequiredModules(module);
                append("if index == " + getModuleIndex(name) + " then\n");
                appendFile("lib/" + name, presizeModuleTable(module));
                append("\nend\n");
            }
        }
    }

    private int getModuleIndex(String name) {
        return moduleNames.indexOf(name) + 1;
    }

    /** Lists a module's functions in its table's constructor. Growing the table would cost more than defining them. */
    private static String presizeModuleTable(String module) {
        List<MatchResult> functions = MODULE_FUNCTION.matcher(module).results().toList();
        if (functions.isEmpty()) {
            return module;
        }
        String declaration = "\nlocal " + functions.getFirst().group(1) + " = {";
        String fields = functions.stream()
                .map(function -> function.group(2) + " = nil, ")
                .collect(Collectors.joining());
        return module.replace(declaration, declaration + fields);
    }

    private void appendFile(String name, String source) {
        fileByFirstLine.put(nextLine, name + ".lua");
        String linked = REQUIRE.matcher(source).replaceAll(match -> "modules[" + getModuleIndex(match.group(1)) + "]");
        append(CONSTANT.matcher(linked).replaceAll(match -> Matcher.quoteReplacement(formatConstant(match))));
    }

    private void append(String lua) {
        text.append(lua);
        nextLine += (int) lua.chars().filter(character -> character == '\n').count();
    }

    /** A literal costs a call nothing, where a table of constants would be built every time. */
    private static String formatConstant(MatchResult constant) {
        return switch (constant.group()) {
            case "BATCH_SIZE" -> String.valueOf(ScriptExecutor.BATCH);
            case "SLOW_BATCH_SIZE" -> String.valueOf(ScriptExecutor.BATCH / ScriptExecutor.SLOW_PATH_COST);
            case "ID_LENGTH" -> String.valueOf(Ids.LENGTH);
            case "NEVER" -> String.valueOf(NEVER);
            case "FORMAT" -> String.valueOf(RedisKeys.FORMAT);
            case "ALL_QUEUE_KEYS" ->
                RedisKeys.QUEUE.and(RedisKeys.SERIES).names().stream().collect(Collectors.joining("', '", "{'", "'}"));
            default -> "'" + RedisKeys.getSuffix(constant.group(1)) + "'";
        };
    }

    private static String readSource(String name) {
        try (InputStream input = LuaAssembler.class.getResourceAsStream("/dev/windlass/lua/" + name + ".lua")) {
            String source = new String(requireNonNull(input, name + ".lua").readAllBytes(), UTF_8);
            return COMMENT_LINE.matcher(source).replaceAll("");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
