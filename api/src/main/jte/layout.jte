@import dev.windlass.api.dashboard.Assets
@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.FormField
@import dev.windlass.api.dashboard.PageRequest
@import gg.jte.Content
@import java.util.List
@param PageRequest page
@param String title
@param String section
@param Content content
@param List<FormField> fields = java.util.List.of()
<!doctype html>
<html lang="en">
<head>
@template.head(page, title)
</head>
<body>
<a class="skip" href="#main">Skip to the content</a>
<header class="side">
  <a class="brand" href="${page.href("/")}"><img src="${page.href(Assets.getPath("icon.svg"))}" alt="" width="22" height="22">Windlass</a>
  <nav aria-label="Sections">
    @template.navLink(page, section, "/", "Overview", "o", "M2 12.5l3.5-5 3 3L14 3.5")
    @template.navLink(page, section, "/queues", "Queues", "q", "M2.5 4h11M2.5 8h11M2.5 12h7")
    @template.navLink(page, section, "/jobs", "Jobs", "j", "M2.5 2.5h11v11h-11zM5.5 8l2 2 3-4")
    @if(page.principal().canReadAllQueues())
      @template.navLink(page, section, "/flows", "Flows", "f", "M2 6.5h3v3H2zM11 2.5h3v3h-3zM11 10.5h3v3h-3zM5 8h3M11 4H8v8h3")
    @endif
    @template.navLink(page, section, "/dlq", "Dead letters", "d", "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1")
    @template.navLink(page, section, "/schedules", "Schedules", "s", "M8 2a6 6 0 100 12A6 6 0 008 2zM8 5v3l2 1.5")
    @template.navLink(page, section, "/subscriptions", "Subscriptions", "e", "M2 8h12M5 8c3 0 2-4.5 5-4.5h4M5 8c3 0 2 4.5 5 4.5h4")
    @template.navLink(page, section, "/workers", "Workers", "w", "M2.5 2.5h11v4.5h-11zM2.5 9h11v4.5h-11zM5 4.75h.1M5 11.25h.1")
    @template.navLink(page, section, "/bulk", "Bulk changes", "b", "M2 5.5l6-3 6 3-6 3zM2 8.25l6 3 6-3M2 11l6 3 6-3")
    @if(page.principal().canReadAllQueues())
      @template.navLink(page, section, "/audit", "Audit log", "a", "M3 13l.7-3L11 2.7 13.3 5 6 12.3zM9.5 4.2l2.3 2.3")
    @endif
  </nav>
  <div class="session">
    <span class="who" title="The namespace, and your role in it">${page.namespace()} · ${page.principal().roles()}</span>
    <button type="button" class="quiet" id="pulse" title="Pause or resume refreshing">Live</button>
    <button type="button" class="quiet" id="theme" title="Switch between light and dark">Theme</button>
    @if(page.principal().hasSession())
      @template.postForm(page = page, action = page.href("/sign-out"), content = @`<button class="quiet">Sign out</button>`)
    @endif
  </div>
</header>
<main id="main">
  <p id="outage" class="banner bad" role="alert" hidden></p>
  @if(page.notice().isPresent())
    <p class="banner ${page.notice().get().warning() ? "warning" : "good"}" role="status">${page.notice().get().text()}</p>
  @endif
  <%-- A problem with one of the page's fields is shown at that field instead. --%>
  @if(page.problem() != null && !section.isEmpty() && fields.stream().noneMatch(field -> field.findError(page.problem()).isPresent()))
    <p id="problem" class="banner bad" role="alert">${formatSentence(page.problem().getMessage())}</p>
  @endif
  ${content}
</main>
<dialog id="session-expired" aria-label="Sign in"><p class="banner warning">Your session has ended. Sign in to continue; your input is kept.</p></dialog>
</body>
</html>
