// Where the areas of an image map lie. They have no boxes of their own.

export function imageOfArea(area: HTMLAreaElement) {
  const map = area.closest("map");
  const images = (area.getRootNode() as Document).querySelectorAll<HTMLImageElement>("img[usemap]");
  return [...images].find(({ useMap }) => map && [map.name, map.id].includes(useMap.slice(1)));
}

/** The box around the area's shape. */
export function boxesOfArea(area: HTMLAreaElement) {
  const image = imageOfArea(area)?.getBoundingClientRect();
  if (!image || area.shape === "default") return image ? [image] : [];
  const numbers = (area.coords.match(/-?[\d.]+/g) ?? []).map(Number);
  const [x = 0, y = 0, radius = 0] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const along = (axis: number) => corners.filter((_, at) => at % 2 === axis);
  const [left, top] = [Math.min(...along(0)), Math.min(...along(1))];
  return [new DOMRect(image.x + left, image.y + top, Math.max(...along(0)) - left, Math.max(...along(1)) - top)];
}
