@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.Assets
@import dev.windlass.api.dashboard.PageRequest
@param PageRequest page
@param String next
<!doctype html>
<html lang="en">
<head>
@template.head(page, "Sign in")
</head>
<body class="alone">
<main>
  <form method="post" action="${page.href("/sign-in")}" id="sign-in" class="card padded">
    <h1 class="brand"><img src="${page.href(Assets.getPath("icon.svg"))}" alt="" width="22" height="22">Windlass</h1>
    <input type="hidden" name="next" value="${next}">
    <div class="field">
      <label for="token">Token</label>
      <input type="password" id="token" name="token" autocomplete="current-password" aria-describedby="token-help" aria-invalid="${page.problem() == null ? null : "true"}" required autofocus>
      <div id="token-help">
        @if(page.problem() != null)<small class="field-error" role="alert">${formatSentence(page.problem().getMessage())}</small>@endif
        <small>A secret from WINDLASS_TOKENS, with the role read or admin.</small>
      </div>
    </div>
    <button class="primary">Sign in</button>
  </form>
</main>
</body>
</html>
