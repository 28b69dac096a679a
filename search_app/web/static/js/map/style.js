// How the base map looks, by day and by night.

const PALETTES = {
  light: {
    land: "#f3f1ec",
    green: "#d3e8cb",
    sand: "#f2e9cf",
    water: "#b4d7ec",
    square: "#faf9f6",
    building: "#e5e1d9",
    wall: "#d9d4ca",
    casing: "#dcd8cf",
    street: "#ffffff",
    primary: "#fdf0c9",
    motorway: "#f9dca3",
    mainCasing: "#e6d3a3",
    path: "#c4bcab",
    rail: "#cbc8c4",
    dot: "#b9b4a8",
    text: "#66645d",
    district: "#77808a",
    parkText: "#4a7a48",
    waterText: "#467a9c",
    halo: "#fbfaf7",
  },
  dark: {
    land: "#1a2025",
    green: "#1c3029",
    sand: "#2b2c27",
    water: "#122c40",
    square: "#2c353d",
    building: "#232b31",
    wall: "#2a333a",
    casing: "#161b1f",
    street: "#343e47",
    primary: "#48515a",
    motorway: "#5b5a50",
    mainCasing: "#161b1f",
    path: "#46525b",
    rail: "#39424a",
    dot: "#4c5963",
    text: "#9ba7b1",
    district: "#8794a0",
    parkText: "#74a589",
    waterText: "#6a9dc0",
    halo: "#181d22",
  },
};

// With no glyph server, the library draws labels itself in the first of these that has the letter.
const FONT = ["Inter", "sans-serif"];
const MAX_ZOOM = 15;
// Widths in pixels at zooms 10, 14 and 18, from the least road to the greatest.
const ROADS = {
  service: [0, 0.8, 7],
  pedestrian: [0, 1.6, 13],
  street: [0.2, 2.4, 17],
  secondary: [0.7, 4, 22],
  primary: [1.2, 5, 26],
  motorway: [1.6, 5.5, 28],
};

const byZoom = (...stops) => ["interpolate", ["exponential", 1.5], ["zoom"], ...stops];

const layer = (id, type, source, kinds, rest) => ({
  id,
  type,
  source: "base",
  "source-layer": source,
  filter: ["in", ["get", "kind"], ["literal", kinds]],
  ...rest,
});

const area = (kinds, paint) => layer(kinds[0], "fill", "areas", kinds, { paint });

function line(id, kinds, color, width, paint) {
  const layout = { "line-join": "round", "line-cap": paint?.["line-dasharray"] ? "butt" : "round" };
  return layer(id, "line", "lines", kinds, {
    layout,
    paint: { "line-color": color, "line-width": width, ...paint },
  });
}

function roads(colors) {
  const width = ([far, middle, near], edge) =>
    byZoom(10, far, 14, middle + edge, 18, near + 1.5 * edge);
  const isMain = (kind) => kind === "primary" || kind === "motorway";
  const kinds = Object.entries(ROADS);
  return [
    ...kinds.map(([kind, widths]) =>
      line(
        `${kind} edge`,
        [kind],
        isMain(kind) ? colors.mainCasing : colors.casing,
        width(widths, 1.4),
      ),
    ),
    ...kinds.map(([kind, widths]) =>
      line(kind, [kind], colors[kind] ?? colors.street, width(widths, 0)),
    ),
  ];
}

function labels(colors) {
  const label = (source, kinds, color, size, layout, zooms) =>
    layer(`${kinds[0]} name`, "symbol", source, kinds, {
      layout: { "text-field": ["get", "name"], "text-font": FONT, "text-size": size, ...layout },
      paint: { "text-color": color, "text-halo-color": colors.halo, "text-halo-width": 1.3 },
      ...zooms,
    });
  const along = { "symbol-placement": "line", "text-max-angle": 30, "symbol-spacing": 350 };
  const spaced = { "text-transform": "uppercase", "text-letter-spacing": 0.12, "text-padding": 12 };
  const narrow = { "text-max-width": 7, "text-padding": 8 };
  return [
    label("lines", ["path", "service"], colors.text, 10, along, { minzoom: 16.5 }),
    label("lines", ["river"], colors.waterText, 12, along),
    label("lines", Object.keys(ROADS).slice(1), colors.text, byZoom(13, 10, 18, 13), along),
    label("labels", ["park"], colors.parkText, 11, narrow),
    label("labels", ["station"], colors.waterText, 11, narrow, { minzoom: 14 }),
    label("labels", ["district"], colors.district, 11, { ...spaced, ...narrow }, { maxzoom: 16 }),
    label("labels", ["town"], colors.text, byZoom(8, 12, 13, 17), narrow, { maxzoom: 14 }),
  ];
}

export function baseStyle(theme, tiles) {
  const colors = PALETTES[theme];
  const dashed = { "line-dasharray": [3, 2] };
  return {
    version: 8,
    sources: { base: { type: "vector", tiles: [tiles], maxzoom: MAX_ZOOM } },
    layers: [
      { id: "land", type: "background", paint: { "background-color": colors.land } },
      ...["green", "sand"].map((kind) => area([kind], { "fill-color": colors[kind] })),
      area(["sea", "water"], { "fill-color": colors.water }),
      line("river", ["river"], colors.water, byZoom(10, 1, 18, 12)),
      line("stream", ["stream"], colors.water, byZoom(13, 0.6, 18, 4)),
      area(["square"], { "fill-color": colors.square }),
      area(["building"], {
        "fill-color": colors.building,
        "fill-outline-color": colors.wall,
        "fill-opacity": byZoom(14, 0.5, 15, 1),
      }),
      line("ferry", ["ferry"], colors.waterText, 0.7, { ...dashed, "line-opacity": 0.5 }),
      line("rail", ["rail"], colors.rail, byZoom(11, 0.5, 18, 2)),
      line("path", ["path"], colors.path, byZoom(14, 0.5, 18, 1.6), dashed),
      ...roads(colors),
      layer("place", "circle", "labels", ["place"], {
        paint: { "circle-color": colors.dot, "circle-radius": byZoom(9, 1.2, 14, 2.5, 18, 5) },
      }),
      ...labels(colors),
    ],
  };
}
