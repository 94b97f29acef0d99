// No script can read its document's referrer policy, but the debugger tells it with each request. This one goes nowhere,
// and as a content script's it is not subject to the page's content security policy.

fetch("data:,").catch(() => undefined);
