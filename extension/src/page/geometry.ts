// Where elements lie.

/** In CSS pixels from the corner of a viewport. */
export type Point = { x: number; y: number };

export function elementAt({ x, y }: Point) {
  let element = document.elementFromPoint(x, y);
  for (;;) {
    const inner = element?.shadowRoot?.elementFromPoint(x, y);
    if (!inner || inner === element) return element;
    element = inner;
  }
}

/** Where a frame's viewport lies in the viewport around it. */
export function contentBox(element: HTMLElement) {
  const box = element.getBoundingClientRect();
  const style = getComputedStyle(element);
  const scale = element.offsetWidth ? box.width / element.offsetWidth : 1;
  const x = box.left + (element.clientLeft + parseFloat(style.paddingLeft)) * scale;
  const y = box.top + (element.clientTop + parseFloat(style.paddingTop)) * scale;
  return { origin: { x, y }, scale };
}

export function hasArea(element: Element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 1 && height > 1 && element.checkVisibility({ visibilityProperty: true });
}

export type Box = Point & { width: number; height: number };

export function rootElement() {
  return document.documentElement;
}

/** A node's box in its viewport. One that has none of its own is where its content is. */
export function boxOf(node: Node): Box {
  const range = new Range();
  range.selectNode(node);
  const own = node instanceof Element ? node.getBoundingClientRect() : undefined;
  const { x, y, width, height } = own?.width && own.height ? own : range.getBoundingClientRect();
  return { x, y, width, height };
}
