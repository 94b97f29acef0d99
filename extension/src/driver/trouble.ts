// Names what is wrong with a tab that cannot be used, each with a way on.

export const CRASHED = "The tab has crashed. Use navigate to load its page again.";
/** A page that has not answered the debugger for this long is reported as hung. */
export const HUNG_MS = 20_000;
export const HUNG =
  "The page is not responding: a script, a dialog or a print window holds it up. Use navigate to load it again, or close the tab.";
export const REPLACED = "The page was replaced just before the input. Call read_page for what is there now.";
export const BROKEN_OFF =
  "The browser broke off control of the tab for a moment, as it does when a PDF or another extension's frame loads. Read the page.";
export const DISCARDED =
  'The browser discarded this tab\'s page to save memory, and what was entered in it is gone. Use navigate with "reload".';
export const INPUT_BLOCKED =
  "The browser may be showing a window of its own over the tab, such as a sign-in prompt (HTTP 401) for one of the page's requests. Use ask_person to have it answered, or navigate to be rid of it.";

const SIGN_IN = /ERR_(INVALID_AUTH_CREDENTIALS|MISSING_AUTH_CREDENTIALS|PROXY_AUTH_REQUESTED)/;
const BAD_CERTIFICATE = /ERR_CERT|ERR_SSL_PINNED_KEY/;

/** Whether the page of this error is a warning, which the debugger is kept out of. */
export function isWarning(error: string) {
  return BAD_CERTIFICATE.test(error);
}

/**
 * Why a page did not load, where it takes the person to get further.
 * @param error Such as `net::ERR_CERT_DATE_INVALID`.
 */
export function barrierOf(error: string | undefined = "") {
  if (SIGN_IN.test(error))
    return "The site asks for a user name and password in the browser's own sign-in prompt (HTTP 401). Use ask_person to have the person sign in.";
  if (isWarning(error))
    return `The browser shows a certificate warning (${error}), which only the person may pass. Use ask_person, or navigate elsewhere.`;
  return undefined;
}

/**
 * Why the debugger was refused a tab.
 * @param refusal The browser's words.
 */
export function refusalOf(refusal: string, loadError: string | undefined) {
  if (/Cannot attach to this target/.test(refusal)) {
    return (
      barrierOf(loadError) ??
      "The browser shows a warning in place of the page, such as a certificate warning, which only the person may pass. Use ask_person, or navigate elsewhere."
    );
  }
  if (/different extension/.test(refusal))
    return "Another extension, such as a password manager, has put a frame in the page, and the browser lets no agent control it meanwhile. Use ask_person, or navigate to load the page again.";
  return `The browser does not let this tab be controlled (${refusal}). Use navigate to load a page in it.`;
}

export function replacedBy(tabId: number, successor: number) {
  return `The browser discarded or replaced tab ${tabId}, and it is now tab ${successor}. Use that id, with navigate "reload" if its page is gone.`;
}
