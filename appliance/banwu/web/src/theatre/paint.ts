/** Painting elements on a canvas, for screens that get the page's pixels and never the page: mpv's and the stream. */

type Pen = CanvasRenderingContext2D;

/**
 * Paint `layer`, which lies at the page's top left corner, as it would look on a screen of the canvas's size.
 *
 * The browser does the layout. This knows plain backgrounds, even borders, round corners, turns, images and text.
 */
export function paint(pen: Pen, layer: HTMLElement): void {
  const { width, height } = pen.canvas;
  const scale = Math.min(width, height) / Math.min(innerWidth, innerHeight); // lengths are in vmin
  Object.assign(layer.style, { width: `${width / scale}px`, height: `${height / scale}px` });
  pen.save();
  pen.scale(scale, scale);
  paintElement(pen, layer);
  pen.restore();
}

function paintElement(pen: Pen, element: HTMLElement): void {
  const style = getComputedStyle(element);
  if (style.display === "none") return;
  const outline = outlineOf(element, style);
  pen.save();
  pen.fillStyle = style.backgroundColor;
  pen.fill(outline);
  const border = parseFloat(style.borderTopWidth);
  if (border) {
    pen.lineWidth = border;
    pen.strokeStyle = style.borderTopColor;
    pen.stroke(outline);
  }
  if (style.overflow === "hidden") pen.clip(outline);
  if (element instanceof HTMLImageElement && element.naturalWidth) {
    const { left, top, width, height } = element.getBoundingClientRect();
    pen.drawImage(element, left, top, width, height);
  }
  for (const child of element.childNodes) {
    if (child instanceof HTMLElement) paintElement(pen, child);
    else if (child instanceof Text) paintText(pen, child, style);
  }
  pen.restore();
}

function outlineOf(element: HTMLElement, style: CSSStyleDeclaration): Path2D {
  const { offsetWidth: width, offsetHeight: height } = element;
  const centred = new Path2D();
  centred.roundRect(-width / 2, -height / 2, width, height, parseFloat(style.borderTopLeftRadius));
  const { a, b, c, d } = new DOMMatrix(style.transform);
  const bounds = element.getBoundingClientRect();
  const outline = new Path2D();
  outline.addPath(centred, { a, b, c, d, e: bounds.left + bounds.width / 2, f: bounds.top + bounds.height / 2 });
  return outline;
}

/** Each character goes where the browser has put it, so lines break as they do on the page. */
function paintText(pen: Pen, text: Text, style: CSSStyleDeclaration): void {
  pen.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  pen.fillStyle = style.color;
  const ascent = pen.measureText(text.data).fontBoundingBoxAscent;
  const range = new Range();
  range.setEnd(text, 0);
  for (const character of text.data) {
    range.setStart(text, range.endOffset);
    range.setEnd(text, range.endOffset + character.length);
    const { left, top } = range.getBoundingClientRect();
    pen.fillText(character, left, top + ascent);
  }
}
