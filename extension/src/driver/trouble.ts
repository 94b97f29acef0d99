// Names what is wrong with a tab that cannot be used, each with a way on.

import { Failure } from "../failure.ts";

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
  "The browser may be showing a window of its own over the tab, such as a sign-in prompt for one of the page's requests. Use ask_person to have it answered, or go on in a new tab.";
export const AT_BREAKPOINT =
  "The page is stopped at a breakpoint in the person's DevTools. Use ask_person to have it resumed.";
/** Stands for the error of a load that the browser's blocking has stopped at a redirect, which has none of its own. */
export const REFUSED_REDIRECT = "a refused redirect";
/** How the browser refuses the debugger a tab that has another extension's frame. */
export const FOREIGN_FRAME = /different extension/;
/** What a command fails with when the hold ends after the browser has taken it, and when it had ended before. */
export const CUT_OFF = /Detached while/;
export const NOT_TAKEN = /not attached|different extension/;
export const HOLD_LOST = new RegExp(`${CUT_OFF.source}|${NOT_TAKEN.source}`);

const SIGN_IN = /ERR_(INVALID_AUTH_CREDENTIALS|MISSING_AUTH_CREDENTIALS|PROXY_AUTH_REQUESTED)/;
const BAD_CERTIFICATE = /ERR_CERT|ERR_SSL_PINNED_KEY/;

/** Whether the page of this error is a warning, which the debugger is kept out of. */
export function isWarning(error: string) {
  return BAD_CERTIFICATE.test(error);
}

/**
 * Why a page did not load, where it takes the person to get further.
 * @param error Such as `net::ERR_CERT_DATE_INVALID`.
 * @param proxyAsked Whether the latest request for a sign-in came from a proxy, which the error does not tell.
 */
export function barrierOf(error: string | undefined = "", proxyAsked = false) {
  const [who, status] = proxyAsked ? ["The browser's proxy", 407] : ["The site", 401];
  if (error === REFUSED_REDIRECT)
    return "The server sent the tab on to a site that the person has refused to agents, and it has not gone there. Use navigate.";
  if (SIGN_IN.test(error))
    return `${who} asks for a user name and password in the browser's own sign-in prompt (HTTP ${status}). Use ask_person to have the person sign in.`;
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
  if (FOREIGN_FRAME.test(refusal))
    return "Another extension, such as a password manager, keeps a frame in the page that could not be set aside, and the browser lets no agent control the tab meanwhile. Use ask_person to have it closed, or that extension turned off for this site.";
  return `The browser does not let this tab be controlled (${refusal}). Use navigate to load a page in it.`;
}

export function replacedBy(tabId: number, successor: number) {
  return `The browser discarded or replaced tab ${tabId}, and it is now tab ${successor}. Use that id, with navigate "reload" if its page is gone.`;
}

/** For a request that names an object by a handle, which ends with the hold that it was made under. */
export function requireSameHold(tab: { losses: number }, lossesThen: number) {
  if (tab.losses !== lossesThen) throw new Failure(BROKEN_OFF);
}
