package dev.windlass.api.dashboard;

import dev.windlass.internal.text.Strings;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.html.OwaspHtmlTemplateOutput;
import gg.jte.output.StringOutput;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Renders the templates, so that whatever they are given shows as text. */
final class Templates {
    private static final TemplateEngine ENGINE = TemplateEngine.createPrecompiled(
            null, ContentType.Html, Templates.class.getClassLoader(), Templates.class.getPackageName() + ".internal");

    private static final Pattern WITHIN_A_LINE = Pattern.compile("[^\r\n\t]+");

    private Templates() {}

    static String render(String template, PageRequest page, Map<String, Object> model) {
        Map<String, Object> parameters = new HashMap<>(model);
        parameters.put("page", page);
        StringOutput html = new StringOutput();
        ENGINE.render(template + ".jte", parameters, new Printable(html));
        return html.toString();
    }

    /** Replaces terminal escapes and bidi controls with escape sequences, which are equivalent in a JSON string. */
    static String escapeControls(String text) {
        return WITHIN_A_LINE.matcher(text).replaceAll(run -> Matcher.quoteReplacement(Strings.printable(run.group())));
    }

    /** Escapes control characters as well as markup, except in the value of an input, which is posted back. */
    private static final class Printable extends OwaspHtmlTemplateOutput {
        private boolean postedBack;

        Printable(StringOutput html) {
            super(html);
        }

        @Override
        public void setContext(String tag, @Nullable String attribute) {
            super.setContext(tag, attribute);
            postedBack = "input".equals(tag) && "value".equals(attribute);
        }

        @Override
        public void writeUserContent(@Nullable String text) {
            super.writeUserContent(text == null || postedBack ? text : escapeControls(text));
        }
    }
}
