// A struct's old and new layout as maps of its bytes. Offsets and widths are in bits.
/* global element, textsOf, counted, formatNumber, foldable, paged */
/* exported readLayout, drawLayout */

const MOST_MAP_ROWS = 18;
const MOST_LANES = 12;
const FIELDS_PER_PAGE = 100;
const STATUSES = ["removed", "added", "changed", "moved", "unchanged"];

function statusOf(field, lonelyFate) {
  if (!field.twin) return lonelyFate;
  if (field.spelling !== field.twin.spelling || field.width !== field.twin.width) return "changed";
  return field.offset === field.twin.offset ? "unchanged" : "moved";
}

function readLayout(data, row) {
  const [old, current] = row.map(([size, alignment, fields]) => ({
    size,
    alignment,
    fields: fields.map(([texts, offset, width]) => {
      const [name, spelling] = textsOf(data, texts);
      return {name: name || `${spelling} at ${offset}`, spelling, offset, width};
    }),
  }));
  const oldByName = new Map(old.fields.map((field) => [field.name, field]));
  for (const field of current.fields) {
    field.twin = oldByName.get(field.name);
    if (field.twin) field.twin.twin = field;
    field.status = statusOf(field, "added");
  }
  for (const field of old.fields) field.status = statusOf(field, "removed");
  return {old, current};
}

const spellOffset = (bits) => `${Math.floor(bits / 8)}${bits % 8 ? `:${bits % 8}` : ""}`;

function spellExtent(field) {
  if (!field) return "–";
  const width = field.width % 8 ? counted(field.width, "bit") : counted(field.width / 8, "byte");
  return `${field.width ? `${width} ` : ""}at ${spellOffset(field.offset)}`;
}

// Fields that overlap, as in a union, go to lanes of their own.
function lanesOf(fields, start, end) {
  const lanes = [[]];
  for (const field of fields) {
    if (!field.width || field.offset >= end || field.offset + field.width <= start) continue;
    const fits = (lane) => lane.slice(-1).every((last) => last.offset + last.width <= field.offset);
    const lane = lanes.find(fits);
    if (lane) lane.push(field);
    else if (lanes.length < MOST_LANES) lanes.push([field]);
  }
  return lanes;
}

function drawMap(side, record, rowBits, point) {
  const share = (bits, whole) => `${(100 * bits) / whole}%`;
  const rows = [];
  for (let start = 0; start < record.size * 8; start += rowBits) {
    const end = Math.min(start + rowBits, record.size * 8);
    const drawField = (field) => {
      const from = Math.max(field.offset, start);
      const to = Math.min(field.offset + field.width, end);
      const style = {left: share(from - start, end - start), width: share(to - from, end - start)};
      return element(`span.field.${field.status}`,
        {style, "data-name": field.name, "onpointerenter": () => point(field)},
        element("span", field.name));
    };
    const lanes = lanesOf(record.fields, start, end).map((lane) =>
      element("div.lane", {style: {width: share(end - start, rowBits)}}, lane.map(drawField)));
    rows.push(element("span.offset", formatNumber(start / 8)), element("div", lanes));
  }
  const alignment = record.alignment ? `, aligned to ${record.alignment}` : "";
  return element("div", element("h4", `${side}: ${counted(record.size, "byte")}${alignment}`),
    element("div.map", {"aria-hidden": "true"}, rows));
}

// The same facts for keyboards and screen readers, and for fields too small to label.
function drawFieldTable({old, current}) {
  const fields = [...old.fields.filter((field) => !field.twin), ...current.fields];
  const drawRow = (field) => {
    const sides = field.status === "removed" ? [field, null] : [field.twin, field];
    return element("tr", element("td", element("code", field.spelling)),
      [...sides.map(spellExtent), field.status].map((text) => element("td", text)));
  };
  fields.sort((left, right) => left.offset - right.offset);
  return paged(fields, FIELDS_PER_PAGE, (page) => element("div.scroll", element("table",
    element("thead", element("tr", ["Field", "Old", "New", ""].map((text) => element("th", text)))),
    element("tbody", page.map(drawRow)))));
}

function drawLayout(layout) {
  const {old, current} = layout;
  let rowBytes = 8;
  while (Math.max(old.size, current.size) > rowBytes * MOST_MAP_ROWS) rowBytes *= 2;
  const caption = element("code.pointed");
  const point = (field) => {
    const other = field.twin && field.status !== "unchanged" &&
      `; ${spellExtent(field.twin)} on the other side`;
    caption.textContent = `${field.spelling}: ${field.status}, ${spellExtent(field)}${other || ""}`;
    for (const cell of figure.querySelectorAll(".field"))
      cell.classList.toggle("lit", cell.dataset.name === field.name);
  };
  const fields = [...old.fields, ...current.fields];
  const statuses = STATUSES.filter((status) => fields.some((field) => field.status === status));
  const figure = element("figure.layout",
    element("div.maps", drawMap("Old", old, rowBytes * 8, point),
      drawMap("New", current, rowBytes * 8, point)),
    element("figcaption.legend",
      [...statuses, "padding"].map((status) => element("span", element(`i.${status}`), status)),
      caption),
    foldable(".more", "All fields, with offsets", () => drawFieldTable(layout)));
  return figure;
}
