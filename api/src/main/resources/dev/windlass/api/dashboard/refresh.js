// The refresh state of a page: live, paused or stale. Polling never stops while the page is visible, so that an outage
// and its end are detected even while the content is not being replaced.
(() => {
  const SCROLL_IDLE_MS = 1000;
  const SCROLLABLE = ".scroll, pre, .log";
  const FOCUSABLE = "a, button, summary, [tabindex]";
  let pausedByUser = false;
  let pointerDown = false;
  let scrolledAt = 0;
  let updatedAt = new Date();
  let restoreView = () => {};

  function setState(state, cause) {
    document.body.dataset.refresh = state;
    findFirst("#pulse").textContent = state;
    const banner = findFirst("#outage");
    const time = `${updatedAt.toISOString().slice(0, 19).replace("T", " ")} UTC`;
    const text = cause ? `${cause} Last updated ${time}. Retrying automatically.` : "";
    banner.hidden = !cause;
    // A screen reader announces every assignment.
    if (banner.textContent !== text) {
      banner.textContent = text;
    }
  }

  // Each of these conditions is visible and ends with the interaction.
  function isInUse(live) {
    const selection = getSelection();
    return (
      pointerDown ||
      Date.now() - scrolledAt < SCROLL_IDLE_MS ||
      live.querySelector(":popover-open, form.htmx-request") !== null ||
      (!selection.isCollapsed && live.contains(selection.anchorNode))
    );
  }

  // Returns a function that applies the scroll offsets, expanded sections and focus of `live` to its replacement.
  function captureView(live) {
    const offsets = findAll(SCROLLABLE, live).map((box) => [box.scrollLeft, box.scrollTop]);
    const expanded = findAll("details", live).map((details) => details.open);
    const focusIndex = findAll(FOCUSABLE, live).indexOf(document.activeElement);
    const focusedText = document.activeElement.textContent;
    return (replacement) => {
      findAll("details", replacement).forEach((details, index) => (details.open = expanded[index] ?? details.open));
      findAll(SCROLLABLE, replacement).forEach((box, index) => box.scrollTo(...(offsets[index] ?? [0, 0])));
      const focused = findAll(FOCUSABLE, replacement)[focusIndex];
      // Focus must not move to a button with another action.
      if (focused && (!focused.matches("button") || focused.textContent === focusedText)) {
        focused.focus({ preventScroll: true });
      }
    };
  }

  const isRefresh = ({ detail }) => detail.requestConfig.elt.id === "live";
  const isFailurePage = () => findFirst("#problem.failure") !== null;
  const requestRefresh = () => document.dispatchEvent(new Event("refresh"));

  addListener("htmx:beforeRequest", (event) => {
    if (isRefresh(event) && document.hidden) {
      event.preventDefault();
    }
  });

  addListener("htmx:beforeSwap", (event) => {
    const { detail } = event;
    if (!isRefresh(event)) {
      return;
    }
    detail.shouldSwap = false;
    if (isFailurePage()) {
      if (detail.xhr.status < 500) {
        location.reload();
      }
    } else if (!detail.isError && !parseResponse(detail.xhr).querySelector("#live")) {
      setState("stale", "The response came from a proxy, not from Windlass. Reload the page.");
    } else if (!detail.isError) {
      detail.shouldSwap = !pausedByUser && !isInUse(detail.target);
      if (detail.shouldSwap) {
        updatedAt = new Date();
        restoreView = captureView(detail.target);
      }
      setState(detail.shouldSwap ? "live" : "paused");
    }
  });

  addListener("htmx:afterSwap", ({ target }) => {
    if (target.id === "live") {
      restoreView(target);
    }
  });

  addListener("htmx:afterRequest", (event) => {
    const { xhr, successful } = event.detail;
    if (isRefresh(event) && !successful && !isFailurePage()) {
      if (xhr.status === 401 && document.body.dataset.refresh !== "stale") {
        showSignIn(xhr);
      }
      setState("stale", describeFailure(xhr));
    }
  });

  addListener("click", ({ target }) => {
    if (target.id === "pulse") {
      pausedByUser = !pausedByUser;
      if (document.body.dataset.refresh !== "stale") {
        setState(pausedByUser ? "paused" : "live");
      }
      requestRefresh();
    }
  });

  // Replacing a button between its press and its release would drop the click.
  addListener("pointerdown", ({ button }) => (pointerDown = button === 0));
  for (const type of ["pointerup", "pointercancel", "contextmenu"]) {
    addListener(type, () => (pointerDown = false));
  }
  addListener("touchmove", () => (scrolledAt = Date.now()));
  addListener("visibilitychange", requestRefresh);
})();
