// The badge of each kind of place, drawn when the map first needs it.

const SIZE_PX = 22;
const GLYPH_PX = 13;
const OUTLINE_UNITS = 15;
// By day and by night. Green and strong blue are left to the results and their routes.
const COLORS = [
  [["food", "drink"], "#b0591c", "#e5a56f"],
  [["culture", "sights"], "#84529f", "#c6a3dd"],
  [["outdoors", "sport"], "#55772b", "#a5c47e"],
  [["shopping"], "#4a6f9b", "#93b4da"],
  [["health", "lodging"], "#ad4a68", "#e39bb1"],
];
const OTHER_COLORS = ["#66707a", "#9ba7b1"];

/** An expression for the colour of a place's group. */
export const groupColor = (dark) => [
  "match",
  ["coalesce", ["get", "group"], ""],
  ...COLORS.flatMap(([groups, ...colors]) => [groups, colors[Number(dark)]]),
  OTHER_COLORS[Number(dark)],
];

/** An expression for the name of a place's badge, which holds all that is needed to draw it. */
export const badge = (dark, ink) => [
  "concat",
  "place ",
  groupColor(dark),
  ` ${ink} `,
  ["get", "kind"],
];

function draw(outline, color, ink, pixelRatio) {
  const size = SIZE_PX * pixelRatio;
  const pen = new OffscreenCanvas(size, size).getContext("2d", { willReadFrequently: true });
  const disc = (radiusPx, fill) => {
    pen.fillStyle = fill;
    pen.beginPath();
    pen.arc(0, 0, radiusPx, 0, 2 * Math.PI);
    pen.fill();
  };
  pen.setTransform(pixelRatio, 0, 0, pixelRatio, size / 2, size / 2);
  disc(SIZE_PX / 2, ink);
  disc(SIZE_PX / 2 - 1, color);
  pen.translate(-GLYPH_PX / 2, -GLYPH_PX / 2);
  pen.scale(GLYPH_PX / OUTLINE_UNITS, GLYPH_PX / OUTLINE_UNITS);
  pen.fillStyle = ink;
  pen.fill(new Path2D(outline));
  return pen.getImageData(0, 0, size, size);
}

export function drawBadgesOnDemand(map) {
  const pixelRatio = Math.ceil(devicePixelRatio);
  let loading;
  const load = () =>
    fetch(new URL("../../vendor/place-icons.json", import.meta.url))
      .then((response) => (response.ok ? response.json() : Promise.reject(response)))
      .catch(() => {
        // The badges are plain discs for now, and the next one tries again.
        loading = null;
        return { icons: {}, outlines: {} };
      });
  map.setMissingStyleImageResolver(async (name) => {
    const [sort, color, ink, kind] = name.split(" ");
    if (sort !== "place") return;
    loading ??= load();
    const { icons, outlines } = await loading;
    if (map.hasImage(name)) return;
    const outline = outlines[icons[kind] ?? icons[""]];
    map.addImage(name, draw(outline, color, ink, pixelRatio), { pixelRatio });
  });
}
