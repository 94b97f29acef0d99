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

/** The six numbers of the matrix that takes a point in a frame's viewport to the viewport around it. */
export function frameMatrix(holder: HTMLElement) {
  // How it is turned and stretched follows from the styles, and where that leaves its middle from its box.
  let shape = new DOMMatrix();
  for (let one: Element | null = holder; one; one = one.assignedSlot ?? one.parentElement ?? hostOf(one)) {
    const { rotate, scale, transform } = getComputedStyle(one);
    const turns = /^(z )?\S+deg$/.test(rotate) ? `rotate(${rotate.replace("z ", "")})` : "";
    const stretches = scale === "none" ? "" : `scale(${scale.split(" ").slice(0, 2).join()})`;
    const { a, b, c, d } = new DOMMatrix(`${turns} ${stretches}`.trim()).multiply(new DOMMatrix(transform));
    shape = new DOMMatrix([a, b, c, d, 0, 0]).multiply(shape);
  }
  const { left, top, width, height } = holder.getBoundingClientRect();
  const { offsetWidth, offsetHeight, clientLeft, clientTop } = holder;
  // What the styles do not tell, as `zoom` or an SVG's view box, shows in the size of the box.
  const expected = Math.abs(shape.a) * offsetWidth + Math.abs(shape.c) * offsetHeight;
  const { paddingLeft, paddingTop } = getComputedStyle(holder);
  const { a, b, c, d, e, f } = new DOMMatrix()
    .translate(left + width / 2, top + height / 2)
    .scale(expected ? width / expected : 1)
    .multiply(shape)
    .translate(
      clientLeft + parseFloat(paddingLeft) - offsetWidth / 2,
      clientTop + parseFloat(paddingTop) - offsetHeight / 2,
    );
  return [a, b, c, d, e, f];
}

function hostOf({ parentNode }: Element) {
  return parentNode instanceof ShadowRoot ? parentNode.host : null;
}

/** Takes a point out of a frame, by its `frameMatrix`. */
export function outOfFrame(point: Point, matrix: number[]): Point {
  const { x, y } = new DOMMatrix(matrix).transformPoint(point);
  return { x, y };
}

/** The upright box that holds all of a box in a frame. */
export function boxOutOfFrame({ x, y, width, height }: Box, matrix: number[]): Box {
  const corner = (along: number, down: number) => outOfFrame({ x: x + along * width, y: y + down * height }, matrix);
  const bounds = new DOMQuad(corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)).getBounds();
  return { x: bounds.x, y: bounds.y, width: bounds.width, height: bounds.height };
}

export function intoFrame(point: Point, matrix: number[]): Point {
  const { x, y } = new DOMMatrix(matrix).inverse().transformPoint(point);
  return { x, y };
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
