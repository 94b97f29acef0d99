// Keeps the print window from opening in a tab that nobody is looking at.

import { wrap } from "./wrap.ts";

const GUARDED = Symbol.for("tabrelay.print");

/**
 * The print window stops a page until somebody closes it, and the debugger cannot. So `print` first asks a
 * question, which the debugger can answer. With no debugger there, the person sees it, and can still print.
 */
export default function askBeforePrinting(question: string) {
  const ask = confirm.bind(window);
  const guard = (view: Window) => {
    if (Reflect.get(view.print, GUARDED)) return;
    wrap(view, "print", (print, args) => void (ask(question) && print(args)));
    Object.defineProperty(view.print, GUARDED, { value: true });
  };
  if (Reflect.get(window.print, GUARDED)) return;
  guard(window);
  // Pages often print from a window that they open, before the debugger can reach it.
  wrap(window, "open", (open, args) => {
    const view = open(args) as Window | null;
    try {
      if (view) guard(view);
    } catch {
      // It shows another site.
    }
    return view;
  });
}
