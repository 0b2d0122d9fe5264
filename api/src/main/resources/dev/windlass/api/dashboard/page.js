// The theme, row selection and keyboard shortcuts.
(() => {
  const root = document.documentElement;

  // A browser may be set to refuse storage, and then the choice lasts for the page.
  const withStorage = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  };
  root.dataset.theme = withStorage((store) => store.getItem("windlass-theme")) ?? "";

  function switchTheme() {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const requested = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    root.dataset.theme = requested === system ? "" : requested;
    withStorage((store) => store.setItem("windlass-theme", root.dataset.theme));
    document.dispatchEvent(new Event("themed"));
  }

  addListener("htmx:afterRequest", ({ detail: { requestConfig, successful, xhr } }) => {
    if (!successful && requestConfig.elt.matches(".more")) {
      requestConfig.elt.textContent = `${describeFailure(xhr)} Try again`;
      if (xhr.status === 401) {
        showSignIn(xhr);
      }
    }
  });

  addListener("click", ({ target }) => target.id === "theme" && switchTheme());

  addListener("change", ({ target }) => {
    if (target.closest(".tick")) {
      const boxes = findAll("td.tick input");
      if (target.id === "every") {
        boxes.forEach((box) => (box.checked = target.checked));
      }
      findFirst("#selected").textContent = boxes.filter((box) => box.checked).length + " selected";
    } else if (target.matches(".filters select")) {
      target.form.requestSubmit();
    }
  });

  let lastKey = "";
  addListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input:not([type=checkbox]), textarea, select")) {
      return;
    }
    if (event.key === "/" && findFirst("[type=search]")) {
      event.preventDefault();
      findFirst("[type=search]").select();
    } else if (lastKey === "g") {
      findFirst(`[data-key="${CSS.escape(event.key)}"]`)?.click();
    }
    lastKey = event.key;
  });

  // On a phone these rows scroll sideways.
  addListener("DOMContentLoaded", () => {
    for (const current of document.querySelectorAll(":is(.side nav, .tabs) > [aria-current]")) {
      current.parentElement.scrollLeft = current.offsetLeft - (innerWidth - current.offsetWidth) / 2;
    }
  });
})();
