// Geometry of elements. Like everything in this folder, each function is sent to the page as text, so it
// can use nothing outside its own body.

/** @typedef {import("../tabs/element.js").Point} Point */

/** @this {Node} */
export function isAttached() {
  return this.isConnected;
}

/**
 * Where the node lies in its viewport, as text that differs if it has moved.
 * @this {Node}
 */
export function place() {
  const range = document.createRange();
  range.selectNodeContents(this);
  return JSON.stringify((this instanceof Element ? this : range).getBoundingClientRect());
}

/** @this {Element | Text} */
export function isHovered() {
  return (this instanceof Element ? this : this.parentElement)?.matches(":hover") ?? true;
}

/** @param {Point} point */
export function elementAt({ x, y }) {
  let element = document.elementFromPoint(x, y);
  for (;;) {
    const inner = element?.shadowRoot?.elementFromPoint(x, y);
    if (!inner || inner === element) return element;
    element = inner;
  }
}

/**
 * Where a frame's viewport lies in the viewport around it.
 * @this {HTMLElement}
 */
export function contentBox() {
  const box = this.getBoundingClientRect();
  const style = getComputedStyle(this);
  const scale = this.offsetWidth ? box.width / this.offsetWidth : 1;
  const x = box.left + (this.clientLeft + parseFloat(style.paddingLeft)) * scale;
  const y = box.top + (this.clientTop + parseFloat(style.paddingTop)) * scale;
  return { origin: { x, y }, scale };
}

/**
 * What the pointer would meet at `point`, if not this element.
 * @this {Element}
 * @param {Point} point
 */
export function obstacleAt(point) {
  const hit = /** @type {Document | ShadowRoot} */ (this.getRootNode()).elementFromPoint(point.x, point.y);
  return hit === this ? undefined : hit ? `<${hit.localName}>` : "the edge of the window";
}

/**
 * A point where the pointer meets this node or its label, or else what is in the way.
 * @this {Element | Text}
 * @returns {Point | {obstacle: string}}
 */
export function aim() {
  const element =
    this instanceof Element ? this : (this.parentElement ?? /** @type {ShadowRoot} */ (this.parentNode).host);
  const control = /** @type {HTMLInputElement} */ (element);
  const labels = Array.from(control.labels ?? []);
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const range = document.createRange();
  range.selectNodeContents(this);
  /** @param {Node | null} hit */
  const belongs = (hit) => {
    // Text that is slotted into a component is reported as the component itself.
    if (root instanceof ShadowRoot && hit === root.host && element.querySelector("slot")) return true;
    for (
      let node = hit;
      node;
      node = /** @type {Element} */ (node).assignedSlot ?? node.parentNode ?? /** @type {ShadowRoot} */ (node).host
    ) {
      if (node === element || labels.includes(/** @type {HTMLLabelElement} */ (node))) return true;
    }
    return false;
  };
  let obstacle = "the edge of the window";
  for (const centred of [false, true]) {
    // In the middle of the window it is clear of sticky headers.
    if (centred) element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    const boxes = [this instanceof Element ? this : range, ...labels].flatMap((part) => [...part.getClientRects()]);
    for (const box of boxes) {
      const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
      const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
      if (width <= 0 || height <= 0) continue;
      for (const share of [0.5, 0.15, 0.85]) {
        const point = { x: left + width * share, y: top + height * share };
        const hit = root.elementFromPoint(point.x, point.y);
        if (belongs(hit)) return point;
        if (hit) obstacle = `<${hit.localName}${hit.id ? ` id=${JSON.stringify(hit.id.slice(0, 60))}` : ""}>`;
      }
    }
  }
  return { obstacle };
}

/**
 * Gives the element the keyboard, and says whether it took it.
 * @this {HTMLElement | Text}
 */
export function takeFocus() {
  const start = this instanceof Text ? this.parentElement : this;
  let element = start;
  while (element?.isContentEditable && element.parentElement?.isContentEditable) element = element.parentElement;
  if (!element) return false;
  const hadFocus = element.matches(":focus");
  element.focus();
  if (!hadFocus && element.matches(":focus:read-write")) getSelection()?.modify("move", "forward", "documentboundary");
  return element.matches(":focus-within");
}

/** @this {Element} */
export function isShown() {
  const { width, height } = this.getBoundingClientRect();
  return width > 1 && height > 1 && this.checkVisibility({ visibilityProperty: true });
}
