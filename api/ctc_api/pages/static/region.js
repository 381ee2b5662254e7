// A map on which a box is shown and drawn. The four numbers beside it do the same by keyboard.
import { root } from "./dom.js";

const WORLD = { south: -90, north: 90, west: -180, east: 180 };
const SIDES = Object.keys(WORLD);
const width = ({ west, east }) => (east - west >= 360 ? 360 : (((east - west) % 360) + 360) % 360);
const clamped = (value, least, most) => Math.min(Math.max(value, least), most);

function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const pair of Object.entries(attributes)) element.setAttribute(...pair);
  return element;
}

// As a path in degrees, on either side of the date line too.
function outline(box) {
  if (!SIDES.every((side) => Number.isFinite(box?.[side]))) return "";
  return [-360, 0, 360].map((turn) => `M${box.west + turn},${box.south}h${width(box)}V${box.north}h${-width(box)}z`).join("");
}

function around(extent) {
  if (!extent) return WORLD;
  const span = width(extent), margin = Math.max(2, span / 12), whole = span + 2 * margin >= 360;
  const west = Math.floor(extent.west - margin) - 360 * (extent.west > 180);
  const sides = whole ? WORLD : { west, east: Math.ceil(west + span + 2 * margin + 1) };
  return { ...sides, south: Math.max(Math.floor(extent.south - margin), -90), north: Math.min(Math.ceil(extent.north + margin), 90) };
}

export class RegionMap {
  constructor(ondraw) {
    this.element = shape("svg", { class: "map", preserveAspectRatio: "none", role: "img", "aria-label": "The region, on a map" });
    [this.data, this.coasts, this.box] = ["data", "coasts", "box"].map((name) => shape("path", { class: name, transform: "scale(1 -1)" }));
    this.element.append(this.data, this.coasts, this.box);
    this.element.onpointerdown = (start) => {
      const from = this.place(start);
      this.element.setPointerCapture(start.pointerId);
      this.element.onpointermove = (move) => {
        const to = this.place(move), [[south, north], [west, east]] = [0, 1].map((axis) => [from[axis], to[axis]].sort((a, b) => a - b));
        if (south < north && west < east) ondraw({ south, north, west, east });
      };
    };
    this.element.onlostpointercapture = () => (this.element.onpointermove = null);
  }

  // Latitude and longitude, to half a degree. They stop at the data's edge, as a region beyond it is refused.
  place({ clientX, clientY }) {
    const frame = this.element.getBoundingClientRect(), { south, north, west, east } = this.view;
    const down = clamped((clientY - frame.top) / frame.height, 0, 1), across = clamped((clientX - frame.left) / frame.width, 0, 1);
    const [lat, lon] = [north - down * (north - south), west + across * (east - west)].map((degrees) => Math.round(2 * degrees) / 2);
    const data = this.extent ?? WORLD, first = data.west - 360 * (data.west > 180);
    return [clamped(lat, data.south, data.north), east - west >= 360 ? lon : clamped(lon, first, first + width(data))];
  }

  show(box, extent) {
    this.extent = extent;
    this.box.setAttribute("d", outline(box));
    this.data.setAttribute("d", outline(extent ?? WORLD));
    const view = around(extent);
    if (JSON.stringify(view) !== JSON.stringify(this.view)) this.look(view);
  }

  async look(view) {
    const { south, north, west, east } = (this.view = view), squeeze = Math.max(Math.cos(((south + north) * Math.PI) / 360), 0.4);
    this.element.setAttribute("viewBox", [west, -north, east - west, north - south].join(" "));
    this.element.style.setProperty("--shape", ((east - west) * squeeze) / (north - south));
    const answer = await fetch(`${location.origin}${root}/forms/coasts?${new URLSearchParams(view)}`).catch(() => null);
    if (answer?.ok && view === this.view) this.coasts.setAttribute("d", await answer.text());
  }
}
