// Submits every postForm.jte without leaving the page, so that no failure loses the input or the selection.
// On success the server responds with HX-Redirect, which htmx follows.
(() => {
  function renewSubmissionIds(root) {
    for (const field of findAll("[name=submission]", root)) {
      field.value = crypto.getRandomValues(new Uint32Array(4)).join("-");
    }
  }

  function clearErrors(root) {
    findAll(".form-error, #problem, .field-error", root).forEach((previous) => previous.remove());
    findAll("[aria-invalid]", root).forEach((field) => field.removeAttribute("aria-invalid"));
  }

  function showFormError(form, message) {
    clearErrors(document);
    const banner = Object.assign(document.createElement("p"), { className: "form-error banner bad", role: "alert", textContent: message });
    banner.prepend(Object.assign(document.createElement("button"), { type: "button", className: "quiet", textContent: "Dismiss", onclick: () => banner.remove() }));
    const buttons = form.querySelector(":scope > .actions");
    if (buttons) {
      buttons.before(banner);
    } else {
      findFirst("#outage").after(banner);
    }
    banner.scrollIntoView({ block: "nearest" });
  }

  // The server rendered the page again, with the posted values and the error.
  function showRejectedPage(form, response) {
    htmx.swap("main", response.querySelector("main").outerHTML, { swapStyle: "outerHTML", settleDelay: 0 });
    // A field named "id" shadows form.id.
    const dialog = form.popover && document.getElementById(form.getAttribute("id"));
    if (dialog) {
      dialog.showPopover();
      showFormError(dialog, findFirst("#problem").textContent);
    } else {
      findFirst("[aria-invalid]")?.focus();
      findFirst("#problem").scrollIntoView({ block: "center" });
    }
  }

  addListener("htmx:afterRequest", ({ detail: { requestConfig, xhr } }) => {
    const form = requestConfig.elt;
    if (requestConfig.verb !== "post" || xhr.getResponseHeader("HX-Redirect")) {
      return;
    }
    const response = parseResponse(xhr);
    if (response.querySelector("#problem:not(.failure)")) {
      showRejectedPage(form, response);
    } else if (xhr.status === 401) {
      showFormError(form, "Your session ended, so nothing was changed. Submit again after signing in.");
      showSignIn(xhr);
    } else {
      showFormError(form, `Submitting failed at ${new Date().toLocaleTimeString()}. ${describeFailure(xhr)} Your input is kept. You can submit it again.`);
      if (xhr.status === 409) {
        renewSubmissionIds(form);
      }
    }
  });

  // An error describes the input that was submitted, so editing that input removes it.
  addListener("input", ({ target }) => {
    if (target.form?.closest("main")) {
      findAll(".form-error, #problem.banner").forEach((banner) => banner.remove());
      clearErrors(target.closest(".field") ?? target.form);
    }
  });

  // The toggle event does not bubble.
  document.addEventListener("toggle", ({ target, newState }) => target.popover && newState === "closed" && clearErrors(target), true);

  // The second click of a double click can land on the next page, whose form has another submission id.
  addListener("click", (event) => {
    if (event.detail > 1 && event.target.form?.method === "post" && event.target.type === "submit") {
      event.preventDefault();
    }
  });

  // A page from the back-forward cache has ids that were already used.
  addEventListener("pageshow", ({ persisted }) => persisted && renewSubmissionIds(document));

  // Keeps blank filters out of the URL.
  addListener("formdata", ({ target, formData }) => {
    if (target.method === "get") {
      [...formData].filter(([, value]) => value === "").forEach(([name]) => formData.delete(name));
    }
  });
})();
