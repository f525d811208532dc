/** Rows of premultiplied BGRA pixels, and where they go. */
export interface Cutout {
  pixels: Uint8Array<ArrayBuffer>;
  place: { left: number; top: number; width: number };
}

/** The smallest rectangle that holds all that is not transparent. */
export function cutOut({ data, width, height }: ImageData): Cutout | undefined {
  let [first, last, highest, lowest] = [width, -1, height, -1];
  for (let row = 0; row < height; row++) {
    for (let column = 0, alpha = 4 * row * width + 3; column < width; column++, alpha += 4) {
      if (!data[alpha]) continue;
      first = Math.min(first, column);
      last = Math.max(last, column);
      highest = Math.min(highest, row);
      lowest = row;
    }
  }
  if (last < 0) return undefined;

  const pixels = new Uint8Array(4 * (last - first + 1) * (lowest - highest + 1));
  for (let row = highest, to = 0; row <= lowest; row++) {
    for (let column = first; column <= last; column++, to += 4) {
      const from = 4 * (row * width + column);
      const opacity = data[from + 3] / 255;
      pixels[to] = data[from + 2] * opacity;
      pixels[to + 1] = data[from + 1] * opacity;
      pixels[to + 2] = data[from] * opacity;
      pixels[to + 3] = data[from + 3];
    }
  }
  return { pixels, place: { left: first, top: highest, width: last - first + 1 } };
}
