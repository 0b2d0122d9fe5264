@import dev.windlass.api.dashboard.Assets
@import dev.windlass.api.dashboard.PageRequest
@param PageRequest page
@param String title
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="htmx-config" content='{"allowEval":false,"allowScriptTags":false,"includeIndicatorStyles":false,"historyEnabled":false,"attributesToSettle":[]}'>
<title>${title} · Windlass</title>
<link rel="icon" href="${page.href(Assets.getPath("icon.svg"))}">
<link rel="stylesheet" href="${page.href(Assets.getPath("dashboard.css"))}">
<script src="${page.href(Assets.getPath("dashboard.js"))}"></script>
