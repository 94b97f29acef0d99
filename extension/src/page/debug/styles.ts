// What an element's styles come to, and which longhands each property stands for.

import { parentOf } from "../view/tree.ts";

export type Computed = ReturnType<typeof computedStyles>;

/** A piece of text has the styles of the element around it. */
export function styledElement(node: Node) {
  return node instanceof Element ? node : parentOf(node);
}

export function computedStyles(element: Element, names: string[]) {
  const style = getComputedStyle(element);
  const scratch = new CSSStyleSheet();
  scratch.insertRule("a {}");
  const trial = (scratch.cssRules[0] as CSSStyleRule).style;
  const longhandsOf = (name: string) => {
    trial.cssText = "";
    trial.setProperty(name, "inherit");
    return [...trial];
  };
  const animations: Record<string, string> = {};
  for (const animation of element.getAnimations()) {
    const keys = (animation.effect as KeyframeEffect).getKeyframes().flatMap(Object.keys);
    const properties = keys.filter((key) => key !== "offset").map((key) => key.replace(/[A-Z]/g, "-$&").toLowerCase());
    for (const longhand of properties.flatMap(longhandsOf)) animations[longhand] = nameOf(animation);
  }
  return {
    values: Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name).slice(0, 500)])),
    longhands: Object.fromEntries(names.map((name) => [name, longhandsOf(name)])),
    flow: { writingMode: style.writingMode, direction: style.direction },
    animations,
  };
}

function nameOf(animation: Animation) {
  if (animation instanceof CSSAnimation) return `the animation ${animation.animationName}`;
  return animation instanceof CSSTransition ? "a transition" : "a script's animation";
}

/** An element's size and place in its document, and its edges. */
export function boxModel(element: Element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const { padding, borderWidth, margin, boxSizing, display } = getComputedStyle(element);
  return {
    x,
    y,
    width,
    height,
    padding,
    borderWidth,
    margin,
    boxSizing,
    display,
    isDrawn: element.getClientRects().length > 0,
  };
}
