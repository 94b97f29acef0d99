// Makes a load that `safeguards.ts` called off. It follows a link of its own, so that the page's handlers do not run twice.

import type { CalledOff } from "./safeguards.ts";

export default function goOn({ url, replaces, rel = "", referrerPolicy = "" }: CalledOff) {
  if (replaces) location.replace(url);
  else Object.assign(document.createElement("a"), { href: url, rel, referrerPolicy, target: "_self" }).click();
}
