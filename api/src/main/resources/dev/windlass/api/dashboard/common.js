// Functions that the other scripts share.
const findFirst = (selector) => document.querySelector(selector);
const findAll = (selector, root = document) => [...root.querySelectorAll(selector)];
const addListener = (type, listener) => document.addEventListener(type, listener);
const parseHtml = (html) => new DOMParser().parseFromString(html, "text/html");
const parseResponse = (xhr) => parseHtml(xhr.responseText);

// Returns the cause of a failed request, as a sentence.
function describeFailure(xhr) {
  if (xhr.status === 0) {
    return "The Windlass server is not responding.";
  }
  if (xhr.status === 401) {
    return "Your session has ended.";
  }
  if (xhr.getResponseHeader("content-type") === "application/problem+json") {
    return `The request was rejected: ${JSON.parse(xhr.responseText).detail}.`;
  }
  return parseResponse(xhr).querySelector("#problem")?.textContent ?? `The server or a proxy responded with HTTP ${xhr.status}.`;
}

// Shows the sign-in form of a 401 response in a dialog, so that the page keeps its state.
function showSignIn(xhr) {
  const dialog = findFirst("#session-expired");
  const showForm = (html) => {
    const form = parseHtml(html).querySelector("#sign-in");
    if (!form) {
      dialog.close();
      return;
    }
    findFirst("#sign-in")?.remove();
    dialog.append(form);
    dialog.showModal();
    form.token.focus();
  };
  dialog.onsubmit = async (event) => {
    event.preventDefault();
    const body = new URLSearchParams(new FormData(event.target));
    const response = await fetch(event.target.action, { method: "POST", body, redirect: "manual" }).catch(() => null);
    if (response === null) {
      findFirst("#token-help").textContent = describeFailure({ status: 0 });
      return;
    }
    showForm(await response.text());
    document.dispatchEvent(new Event("refresh"));
  };
  showForm(xhr.responseText);
}
